// mimalloc is opened privately and only once a program has shown that it needs many large buffers: linking it would
// replace the host's `malloc`, and opening it takes longer than a short program runs.
#include "gc/system_memory.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "support/hash.h"

namespace juliet::gc {
namespace {

constexpr size_t kBytesBeforeMimalloc = size_t{2} << 20;
constexpr size_t kReserveBytes = size_t{32} << 20;

struct Mimalloc {
    void* (*allocate)(size_t) = nullptr;
    void* (*allocate_zeroed)(size_t) = nullptr;
    void (*free)(void*) = nullptr;
    void (*collect)(bool) = nullptr;
};

Mimalloc open_mimalloc() {
    Mimalloc functions;
    // It keeps the addresses of what is freed, which blocks may need if the process has few.
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) return functions;
    void* library = dlopen("libmimalloc.so.2", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) return functions;
    const auto find = [library]<class F>(F& function, const char* name) {
        function = reinterpret_cast<F>(dlsym(library, name));
        return function != nullptr;
    };
    const bool found = find(functions.allocate, "mi_malloc") && find(functions.allocate_zeroed, "mi_zalloc") &&
                       find(functions.free, "mi_free") && find(functions.collect, "mi_collect");
    return found ? functions : Mimalloc();
}

const Mimalloc& mimalloc() {
    static const Mimalloc functions = open_mimalloc();
    return functions;
}

std::atomic<size_t> requested_bytes = 0;
std::atomic<void*> reserve = nullptr;

bool uses_mimalloc() {
    return requested_bytes.load(std::memory_order_relaxed) > kBytesBeforeMimalloc && mimalloc().allocate != nullptr;
}

void ask_for_huge_pages(void* memory, size_t bytes) {
    const uintptr_t first = align_up(reinterpret_cast<uintptr_t>(memory), kHugePageSize);
    const uintptr_t last = (reinterpret_cast<uintptr_t>(memory) + bytes) & ~(kHugePageSize - 1);
    if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
}

}  // namespace

char* map_range(size_t bytes, bool huge_pages) {
    void* mapping = mmap(nullptr, bytes + kHugePageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;
    char* first = static_cast<char*>(mapping);
    const size_t skipped =
        align_up(reinterpret_cast<uintptr_t>(first), kHugePageSize) - reinterpret_cast<uintptr_t>(first);
    if (skipped > 0) munmap(first, skipped);
    munmap(first + skipped + bytes, kHugePageSize - skipped);
    if (huge_pages) ask_for_huge_pages(first + skipped, bytes);
    return first + skipped;
}

void unmap_range(char* start, size_t bytes) { munmap(start, bytes); }
void discard_range(char* start, size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

// mimalloc maps without reserving, so the system would grant any size and kill the process when it is filled.
static bool exceeds_machine(size_t bytes) {
    constexpr size_t kSurelyAvailable = size_t{256} << 20;
    struct sysinfo machine{};
    return bytes > kSurelyAvailable && sysinfo(&machine) == 0 &&
           bytes / machine.mem_unit > machine.totalram + machine.totalswap;
}

Buffer allocate_buffer(size_t bytes, bool zeroed) {
    if (exceeds_machine(bytes)) return {nullptr, false};
    if (requested_bytes.load(std::memory_order_relaxed) <= kBytesBeforeMimalloc) requested_bytes += bytes;
    Buffer buffer{nullptr, uses_mimalloc()};
    if (buffer.from_mimalloc) {
        buffer.memory = zeroed ? mimalloc().allocate_zeroed(bytes) : mimalloc().allocate(bytes);
    } else {
        buffer.memory = zeroed ? std::calloc(bytes, 1) : std::malloc(bytes);
    }
    if (buffer.memory != nullptr && bytes >= kHugePageSize) ask_for_huge_pages(buffer.memory, bytes);
    return buffer;
}

void free_buffer(Buffer buffer) {
    if (buffer.from_mimalloc) {
        mimalloc().free(buffer.memory);
    } else {
        std::free(buffer.memory);
    }
}

void release_unused_buffers() {
    if (uses_mimalloc()) {
        mimalloc().collect(true);
    } else {
        malloc_trim(0);
    }
}

bool hold_reserve() {
    if (reserve.load() != nullptr) return true;
    void* mapping = mmap(nullptr, kReserveBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return false;
    if (void* other = reserve.exchange(mapping)) munmap(other, kReserveBytes);
    return true;
}

bool release_reserve() {
    void* mapping = reserve.exchange(nullptr);
    return mapping != nullptr && munmap(mapping, kReserveBytes) == 0;
}

}  // namespace juliet::gc
