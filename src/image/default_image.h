// The image that Juliet starts from unless it is given another.
#pragma once

#include <memory>

#include "image/image_file.h"

namespace juliet {

// Looks beside the runtime, then in the user's cache folder. If neither has a current one it builds one, in the first
// of those that is writable. Returns null, having said why on standard error, if that fails.
std::unique_ptr<ImageFile> open_default_image();

}  // namespace juliet
