// Scanned memory that is handed out, zeroed, and taken back in stack order.
#pragma once

#include <cstring>
#include <vector>

#include "gc/heap.h"
#include "support/hash.h"

namespace juliet {

class ScannedArena {
public:
    struct Mark {
        size_t chunk = 0;
        size_t used = 0;
    };

    ScannedArena() = default;
    ScannedArena(const ScannedArena&) = delete;
    ScannedArena& operator=(const ScannedArena&) = delete;
    ~ScannedArena() {
        for (const Chunk chunk : chunks_) gc::free_scanned(chunk.data);
    }

    template <class T>
    T* allocate(size_t count) {
        const size_t bytes = align_up(count * sizeof(T), alignof(std::max_align_t));
        while (top_.chunk == chunks_.size() || top_.used + bytes > chunks_[top_.chunk].size) advance(bytes);
        void* memory = chunks_[top_.chunk].data + top_.used;
        top_.used += bytes;
        return static_cast<T*>(std::memset(memory, 0, bytes));
    }

    [[nodiscard]] Mark mark() const { return top_; }
    void release(Mark mark) { top_ = mark; }

private:
    struct Chunk {
        char* data;
        size_t size;
    };
    static constexpr size_t kChunkSize = 32768;

    void advance(size_t bytes) {
        if (top_.chunk < chunks_.size()) top_ = {top_.chunk + 1, 0};
        if (top_.chunk < chunks_.size()) return;
        const size_t size = bytes > kChunkSize ? bytes : kChunkSize;
        chunks_.push_back({static_cast<char*>(gc::allocate_scanned(size)), size});
    }

    std::vector<Chunk> chunks_;
    Mark top_;
};

}  // namespace juliet
