#include "image/default_image.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "jitlayers/plugin_loader.h"
#include "runtime/paths.h"
#include "support/hash.h"

namespace juliet {
namespace {

// One for each installation, so that two of them do not keep replacing each other's image. Empty if there is no home.
std::string cache_folder(const std::string& library) {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    std::string root = cache != nullptr && *cache != '\0' ? cache : "";
    if (root.empty() && home != nullptr && *home != '\0') root = std::string(home) + "/.cache";
    return root.empty() ? "" : root + "/juliet/" + std::to_string(hash_bytes(library));
}

void make_folders(const std::string& path) {
    for (size_t slash = 0; slash != std::string::npos;) {
        slash = path.find('/', slash + 1);
        mkdir(path.substr(0, slash).c_str(), 0777);
    }
}

std::unique_ptr<ImageFile> open_if_current(const std::string& folder, const std::string& library) {
    auto image = std::make_unique<ImageFile>(folder + "/sys.so");
    return image->fault().empty() && image->matches_sources(library + "/sysimg") ? std::move(image) : nullptr;
}

// A fresh process does it, since this one goes on to run the user's program. A quick image is replaced by a quick one.
bool run_builder(const std::string& folder, const std::string& library) {
    const std::string program = library + "/../../bin/juliet";
    const std::string output = folder + "/sys.so";
    const std::string workload = library + "/sysimg/workload/workload.jl";
    const ImageFile stale(output);
    const bool is_quick = (stale.is_an_image() && !stale.has_native_code()) || !jit::is_plugin_installed();
    std::vector<const char*> arguments{program.c_str(), "--no-sysimage", "--output-sysimage", output.c_str()};
    if (is_quick) arguments.insert(arguments.end(), {"--no-native-code", "-e", ""});
    if (!is_quick) arguments.push_back(workload.c_str());
    arguments.push_back(nullptr);

    if (isatty(STDERR_FILENO) != 0)
        std::fprintf(stderr, "Building the system image %s (this happens once)\n", output.c_str());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    const int error =
        posix_spawn(&child, program.c_str(), &actions, nullptr, const_cast<char* const*>(arguments.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) return false;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
}

// Of several processes that start at once, one builds and the others wait for its result.
std::unique_ptr<ImageFile> build_in(const std::string& folder, const std::string& library) {
    const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0) return nullptr;
    while (flock(lock, LOCK_EX) != 0 && errno == EINTR) {
    }
    std::unique_ptr<ImageFile> image = open_if_current(folder, library);
    if (image == nullptr && run_builder(folder, library)) image = open_if_current(folder, library);
    close(lock);
    return image;
}

}  // namespace

std::unique_ptr<ImageFile> open_default_image() {
    const std::string library = library_folder();
    if (auto image = open_if_current(library, library)) return image;
    const std::string cache = cache_folder(library);
    if (auto image = open_if_current(cache, library)) return image;

    const bool is_writable = access(library.c_str(), W_OK) == 0;
    if (!is_writable && !cache.empty()) make_folders(cache);
    const std::string& folder = is_writable || cache.empty() ? library : cache;
    if (auto image = build_in(folder, library)) return image;
    std::fprintf(stderr,
                 "ERROR: there is no current system image, and building %s/sys.so failed; rebuild it with `make`\n",
                 folder.c_str());
    return nullptr;
}

}  // namespace juliet
