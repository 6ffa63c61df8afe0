// Saving the state of this process as a system image, and starting from one.
#pragma once

#include <string>

namespace juliet {

struct ImageRequest {
    std::string path;
    const char* cpu_target = nullptr;  // null for this machine's
    bool has_native_code = true;
};

// These return false, having said why in one line on standard error, if they fail.

// `heap_is_reproducible` must have been set before the runtime started.
bool save_image(const ImageRequest& request);

// A null path stands for the default image. The calling thread must be a task.
bool load_image(const char* path);

}  // namespace juliet
