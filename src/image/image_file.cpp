#include "image/image_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <tuple>

#include "image/packed_blocks.h"
#include "image/processor.h"
#include "support/hash.h"

namespace juliet {
namespace {

constexpr uint64_t kMagic = 0x31'4d'49'54'45'49'4c'4a;  // "JLIETIM1"
constexpr uint64_t kFormat = 2;

// Linux may cache a file in pieces as large as the writes that made it, and maps a whole piece when one byte is read.
constexpr size_t kLargestWrite = size_t{64} << 10;

class PartWriter {
public:
    explicit PartWriter(std::FILE* file) : file_(file) {}

    template <class T>
    ImageFile::Part append(std::span<const T> items, size_t alignment) {
        for (; size_ % alignment != 0; ++size_) std::fputc(0, file_);
        const ImageFile::Part part{size_, items.size_bytes()};
        const auto* bytes = reinterpret_cast<const char*>(items.data());
        for (size_t done = 0; done < part.size; done += kLargestWrite)
            std::fwrite(bytes + done, 1, std::min<size_t>(kLargestWrite, part.size - done), file_);
        size_ += part.size;
        return part;
    }

    [[nodiscard]] uint64_t size() const { return size_; }

private:
    std::FILE* file_;
    uint64_t size_ = 0;
};

bool read_at(int descriptor, void* bytes, size_t size, uint64_t offset) {
    return pread(descriptor, bytes, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size);
}

template <class T>
std::span<T> part_in(char* mapping, uint64_t mapping_offset, ImageFile::Part part) {
    return {reinterpret_cast<T*>(mapping + (part.offset - mapping_offset)), part.size / sizeof(T)};
}

template <class Write>
std::string replace_through(const std::string& path, mode_t mode, Write write) {
    const std::string temporary = path + "." + std::to_string(getpid()) + ".partial";
    const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    std::FILE* file = descriptor >= 0 ? fdopen(descriptor, "wb") : nullptr;
    if (file == nullptr) return std::strerror(errno);
    write(file);
    bool written = std::fflush(file) == 0 && std::ferror(file) == 0 && fdatasync(descriptor) == 0;
    written = std::fclose(file) == 0 && written;
    if (written && std::rename(temporary.c_str(), path.c_str()) == 0) return "";
    std::string reason = std::strerror(errno);
    unlink(temporary.c_str());
    return reason;
}

void write_parts(std::FILE* file, const ImageContents& contents) {
    std::string names;
    for (const std::string& name : contents.sources) names.append(name).push_back('\0');
    PartWriter writer(file);
    ImageFile::Trailer trailer{};
    writer.append<char>(contents.shared_object, 1);
    trailer.heap = writer.append<char>(contents.snapshot.heap, kPageSize);
    trailer.identities = writer.append<SavedIdentity>(contents.snapshot.identities, sizeof(uint64_t));
    trailer.address_words = writer.append<uint64_t>(contents.snapshot.address_words, sizeof(uint64_t));
    trailer.packed = writer.append<char>(contents.snapshot.packed, sizeof(uint64_t));
    trailer.unpacked_size =
        contents.snapshot.packed.empty() ? trailer.heap.size : contents.snapshot.block_starts.back();
    trailer.sources = writer.append<char>(names, 1);
    trailer.sources_hash = contents.sources_hash;
    trailer.code_hash = hash_bytes({contents.shared_object.data(), contents.shared_object.size()});
    trailer.processor_features = contents.processor_features;
    trailer.runtime_build = kRuntimeBuild;
    trailer.file_size = writer.size() + sizeof(trailer);
    trailer.format = kFormat;
    trailer.magic = kMagic;
    writer.append<ImageFile::Trailer>({&trailer, 1}, 1);
}

}  // namespace

std::string replace_file(const std::string& path, std::string_view bytes) {
    return replace_through(path, 0666, [&](std::FILE* file) { std::fwrite(bytes.data(), 1, bytes.size(), file); });
}

std::string write_image_file(const std::string& path, const ImageContents& contents) {
    return replace_through(path, contents.is_executable ? 0777 : 0666,
                           [&](std::FILE* file) { write_parts(file, contents); });
}

ImageFile::ImageFile(std::string path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
    fault_ = descriptor_ < 0 ? "cannot be opened (" + std::string(std::strerror(errno)) + ")" : read_trailer();
}

ImageFile::~ImageFile() {
    if (descriptor_ >= 0) close(descriptor_);
}

std::string ImageFile::read_trailer() {
    struct stat status{};
    fstat(descriptor_, &status);
    modified_ = status.st_mtim;
    const auto size = static_cast<uint64_t>(status.st_size);
    Trailer trailer{};
    if (size < sizeof(trailer) || !read_at(descriptor_, &trailer, sizeof(trailer), size - sizeof(trailer)) ||
        trailer.magic != kMagic) {
        return "is truncated, or is not a system image";
    }
    if (trailer.format != kFormat) return "was made by another build of Juliet";
    trailer_ = trailer;
    if (trailer.runtime_build != kRuntimeBuild) return "was made by another build of Juliet";
    uint64_t end = 0;
    for (const Part part : {trailer.heap, trailer.identities, trailer.address_words, trailer.packed, trailer.sources}) {
        if (part.offset < end || part.offset > size || part.size > size - part.offset) return "is damaged";
        end = part.offset + part.size;
    }
    if (trailer.file_size != size || trailer.heap.size < sizeof(core) || trailer.unpacked_size < trailer.heap.size)
        return "is damaged";
    if ((trailer.processor_features & ~processor_features()) != 0)
        return "needs instructions that this processor lacks";
    return "";
}

std::vector<std::string> ImageFile::sources() const {
    std::string bytes(trailer_.sources.size, '\0');
    std::vector<std::string> names;
    if (!read_at(descriptor_, bytes.data(), bytes.size(), trailer_.sources.offset)) return names;
    for (size_t start = 0; start < bytes.size(); start += names.back().size() + 1) names.emplace_back(&bytes[start]);
    return names;
}

// Contents are compared only when a file is newer than the image, which is rare and which copying can cause.
bool ImageFile::matches_sources(const std::string& folder) const {
    const int directory = open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) return true;  // installed without its sources
    const std::vector<std::string> names = sources();
    bool all_older = true;
    for (size_t i = 0; all_older && i < names.size(); ++i) {
        struct stat status{};
        all_older =
            fstatat(directory, names[i].c_str(), &status, 0) == 0 &&
            std::tie(status.st_mtim.tv_sec, status.st_mtim.tv_nsec) <= std::tie(modified_.tv_sec, modified_.tv_nsec);
    }
    close(directory);
    return all_older || hash_of_sources(folder, names) == trailer_.sources_hash;
}

bool ImageFile::restore() {
    const uint64_t start = trailer_.heap.offset;
    const auto map_file = [&](void* address, uint64_t from, uint64_t to, int flags) {
        return mmap(address, to - from, PROT_READ | PROT_WRITE, MAP_PRIVATE | flags, descriptor_,
                    static_cast<off_t>(from));
    };
    // The address is only a hint: where it is taken, the kernel chooses another and the snapshot is relocated.
    void* heap = reinterpret_cast<void*>(kPreferredAddress);
    void* tables = nullptr;
    uint64_t tables_offset = start;
    if (trailer_.packed.size == 0) {
        tables = heap = map_file(heap, start, trailer_.sources.offset, 0);
    } else {
        tables_offset += trailer_.heap.size;
        heap = mmap(heap, trailer_.unpacked_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (heap != MAP_FAILED) heap = map_file(heap, start, tables_offset, MAP_FIXED);
        tables = map_file(nullptr, tables_offset, trailer_.sources.offset, 0);
    }
    if (heap == MAP_FAILED || tables == MAP_FAILED) {
        fault_ = "cannot be mapped (" + std::string(std::strerror(errno)) + ")";
        return false;
    }
    auto* bytes = static_cast<char*>(tables);
    restore_snapshot({static_cast<char*>(heap), trailer_.unpacked_size},
                     part_in<const uint64_t>(bytes, tables_offset, trailer_.address_words),
                     part_in<const SavedIdentity>(bytes, tables_offset, trailer_.identities));
    if (trailer_.packed.size != 0)
        provide_parcels(static_cast<char*>(heap), part_in<const char>(bytes, tables_offset, trailer_.packed));
    return true;
}

uint64_t hash_of_sources(const std::string& folder, const std::vector<std::string>& names) {
    uint64_t hash = 1;
    for (const std::string& name : names) {
        const int descriptor = open((folder + "/" + name).c_str(), O_RDONLY | O_CLOEXEC);
        if (descriptor < 0) return 0;
        std::string text(static_cast<size_t>(std::max<off_t>(0, lseek(descriptor, 0, SEEK_END))), '\0');
        const bool complete = read_at(descriptor, text.data(), text.size(), 0);
        close(descriptor);
        if (!complete) return 0;
        hash = hash_mix(hash, hash_bytes(text));
    }
    return hash;
}

}  // namespace juliet
