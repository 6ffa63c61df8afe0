#include "runtime/paths.h"

#include <dlfcn.h>

#include <climits>
#include <cstdlib>

namespace juliet {

bool is_standalone = false;

// The runtime is `lib/libjulia.so`, or linked into a program in `bin/`.
std::string library_folder() {
    Dl_info info{};
    char resolved[PATH_MAX];
    if (dladdr(reinterpret_cast<void*>(&library_folder), &info) == 0 || realpath(info.dli_fname, resolved) == nullptr) {
        if (realpath("/proc/self/exe", resolved) == nullptr) return "lib/juliet";
    }
    std::string path = resolved;
    for (int level = 0; level < 2 && path.find('/') != std::string::npos; ++level) path.resize(path.rfind('/'));
    return path + "/lib/juliet";
}

}  // namespace juliet
