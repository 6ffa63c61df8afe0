// Memory from the system: address ranges for blocks, and buffers for large objects.
#pragma once

#include <cstddef>

namespace juliet::gc {

constexpr size_t kHugePageSize = size_t{2} << 20;

char* map_range(size_t bytes, bool huge_pages);  // zeroed and aligned to a huge page; null if there is no memory
void unmap_range(char* start, size_t bytes);
void discard_range(char* start, size_t bytes);  // gives the pages back; they read as zero afterwards

struct Buffer {
    void* memory;  // null if there is none
    bool from_mimalloc;
};
Buffer allocate_buffer(size_t bytes, bool zeroed);
void free_buffer(Buffer buffer);
void release_unused_buffers();

// Address space that is held back, so that there is room to collect and to throw when memory runs out.
bool hold_reserve();
bool release_reserve();  // false if it was not held

}  // namespace juliet::gc
