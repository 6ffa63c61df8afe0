// Inputs and outputs for LLD that exist only in memory.
#pragma once

#include <fcntl.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>
#include <string>
#include <thread>
#include <vector>

namespace juliet::llvm_backend {

class MemoryFile {
public:
    explicit MemoryFile(std::span<const char> bytes)
        : descriptor_(memfd_create("juliet", MFD_CLOEXEC)), path_("/proc/self/fd/" + std::to_string(descriptor_)) {
        llvm::raw_fd_ostream stream(descriptor_, false);
        stream.write(bytes.data(), bytes.size());
        stream.flush();
        stream.clear_error();  // the linker then reports a short file
    }
    ~MemoryFile() { close(descriptor_); }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    [[nodiscard]] const char* path() const { return path_.c_str(); }

private:
    int descriptor_;
    std::string path_;
};

// LLD would make a temporary file beside a regular one, but writes straight into a pipe.
class OutputPipe {
public:
    OutputPipe() {
        if (pipe2(ends_, O_CLOEXEC) != 0) return;  // the linker then reports that it cannot open the path
        path_ += std::to_string(ends_[1]);
        reader_ = std::thread([this] {
            char buffer[1 << 16];
            for (ssize_t count = 0; (count = read(ends_[0], buffer, sizeof(buffer))) > 0;) {
                bytes_.insert(bytes_.end(), buffer, buffer + count);
            }
        });
    }
    ~OutputPipe() { finish(); }
    OutputPipe(const OutputPipe&) = delete;
    OutputPipe& operator=(const OutputPipe&) = delete;

    [[nodiscard]] const char* path() const { return path_.c_str(); }

    std::vector<char> finish() {
        if (!reader_.joinable()) return {};
        close(ends_[1]);
        reader_.join();
        close(ends_[0]);
        return std::move(bytes_);
    }

private:
    int ends_[2] = {-1, -1};
    std::string path_ = "/proc/self/fd/";
    std::thread reader_;
    std::vector<char> bytes_;
};

}  // namespace juliet::llvm_backend
