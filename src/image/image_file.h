// The file of a system image: a shared object with its native code, if it has any, then a snapshot, then a trailer
// that says where the parts are and what the image was made for. The dynamic linker ignores all behind the first part.
#pragma once

#include <string>

#include "image/snapshot.h"

namespace juliet {

struct ImageContents {
    std::vector<char> shared_object;
    Snapshot snapshot;
    std::vector<std::string> sources;  // of the library, relative to its folder
    uint64_t sources_hash = 0;
    uint64_t processor_features = 0;  // that its native code needs, as `processor_features` gives them
    bool is_executable = false;
};

// These replace the file at once and whole, or leave it as it was. They return why they failed, or nothing.
std::string replace_file(const std::string& path, std::string_view bytes);
std::string write_image_file(const std::string& path, const ImageContents& contents);

class ImageFile {
public:
    explicit ImageFile(std::string path);
    ~ImageFile();
    ImageFile(const ImageFile&) = delete;
    ImageFile& operator=(const ImageFile&) = delete;

    // Why this runtime cannot use the file, such as "is truncated"; empty if it can.
    [[nodiscard]] const std::string& fault() const { return fault_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool is_an_image() const { return trailer_.format != 0; }
    [[nodiscard]] bool has_native_code() const { return trailer_.heap.offset != 0; }
    [[nodiscard]] uint64_t code_hash() const { return trailer_.code_hash; }
    [[nodiscard]] bool matches_sources(const std::string& folder) const;

    // Maps the snapshot and makes it the runtime's state. Returns false, with a `fault`, if that is impossible.
    bool restore();
    [[nodiscard]] std::vector<std::string> sources() const;

    struct Part {
        uint64_t offset;
        uint64_t size;
    };

    struct Trailer {
        Part heap;
        Part identities;
        Part address_words;
        Part packed;             // empty but in a shipped program
        Part sources;            // names that each end in a NUL
        uint64_t unpacked_size;  // of the heap and its packed blocks
        uint64_t sources_hash;
        uint64_t code_hash;  // of the shared object
        uint64_t processor_features;
        uint64_t runtime_build;
        uint64_t file_size;
        uint64_t format;
        uint64_t magic;
    };

private:
    [[nodiscard]] std::string read_trailer();

    std::string path_;
    int descriptor_;
    Trailer trailer_{};
    timespec modified_{};
    std::string fault_;
};

// A hash of the contents of these files; 0 if one cannot be read.
uint64_t hash_of_sources(const std::string& folder, const std::vector<std::string>& names);

// Differs between any two builds of the runtime. The Makefile defines it.
extern const uint64_t kRuntimeBuild;

}  // namespace juliet
