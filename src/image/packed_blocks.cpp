// The packed form is a `Header`, the `PackedBlock`s, the `PackedType`s, and a Zstandard frame for each block. That
// holds the block's words and then their address bitmap. Addresses inside a block are stored as distances, which
// repeat.
#include "image/packed_blocks.h"

#include <zstd.h>

#include <algorithm>
#include <mutex>

#include "support/fatal.h"

namespace juliet {
namespace {

constexpr size_t kWord = sizeof(uint64_t);
constexpr size_t kBytesForBitmapWord = 64 * kWord;

struct Header {
    uint32_t block_count;
    uint32_t type_count;
};

struct PackedBlock {
    uint32_t start;  // in the snapshot
    uint32_t size;
    uint32_t frame_start;  // in the packed form
    uint32_t frame_size;
};

// Calls `visit(word, its offset in the block)` for each address in a frame's contents.
template <class Visit>
void for_each_address(uint64_t* words, std::span<const uint64_t> bitmap, Visit visit) {
    for (size_t i = 0; i < bitmap.size(); ++i) {
        for (uint64_t bits = bitmap[i]; bits != 0; bits &= bits - 1) {
            const size_t index = 64 * i + __builtin_ctzll(bits);
            visit(words[index], index * kWord);
        }
    }
}

std::vector<uint64_t> frame_contents(const Snapshot& snapshot, size_t start, size_t size) {
    const auto* words = reinterpret_cast<const uint64_t*>(snapshot.heap.data() + start);
    const auto bitmap =
        std::span(snapshot.address_words).subspan(start / kBytesForBitmapWord, size / kBytesForBitmapWord);
    std::vector<uint64_t> contents(words, words + size / kWord);
    for_each_address(contents.data(), bitmap, [&](uint64_t& word, size_t place) {
        const uint64_t target = word - kPreferredAddress;
        word = target - start < size ? (target - start - place) << 1 | 1 : target << 1;
    });
    contents.insert(contents.end(), bitmap.begin(), bitmap.end());
    return contents;
}

class Unpacker {
public:
    Unpacker(char* heap, const char* packed, std::span<const PackedBlock> blocks)
        : heap_(heap), packed_(packed), blocks_(blocks), expanded_(blocks.size()) {}

    Value open(uint32_t ticket) {
        const size_t count = std::ranges::upper_bound(blocks_, ticket, {}, &PackedBlock::start) - blocks_.begin();
        if (count != 0) {
            for (const size_t i : {size_t{0}, count - 1}) std::call_once(expanded_[i], [&] { expand(blocks_[i]); });
        }
        return reinterpret_cast<Value>(heap_ + ticket);
    }

private:
    void expand(const PackedBlock& block) const {
        const size_t count = block.size / kWord;
        std::vector<uint64_t> contents(count + block.size / kBytesForBitmapWord);
        const size_t bytes = contents.size() * kWord;
        if (ZSTD_decompress(contents.data(), bytes, packed_ + block.frame_start, block.frame_size) != bytes)
            fatal("this program's file is damaged");
        const auto base = reinterpret_cast<uintptr_t>(heap_);
        for_each_address(contents.data(), std::span(contents).subspan(count), [&](uint64_t& word, size_t place) {
            word = base + (static_cast<int64_t>(word) >> 1) + ((word & 1) != 0 ? block.start + place : 0);
        });
        std::memcpy(heap_ + block.start, contents.data(), block.size);
    }

    char* heap_;
    const char* packed_;
    std::span<const PackedBlock> blocks_;
    std::vector<std::once_flag> expanded_;
};

Unpacker* unpacker = nullptr;  // never freed

}  // namespace

void pack_blocks(Snapshot& snapshot, machine::Linker& compressor) {
    const Header header{static_cast<uint32_t>(snapshot.block_starts.size() - 1),
                        static_cast<uint32_t>(snapshot.types.size())};
    std::vector<char>& packed = snapshot.packed;
    packed.resize(sizeof(header) + header.block_count * sizeof(PackedBlock));
    std::memcpy(packed.data(), &header, sizeof(header));
    const auto* types = reinterpret_cast<const char*>(snapshot.types.data());
    packed.insert(packed.end(), types, types + header.type_count * sizeof(PackedType));
    for (size_t i = 0; i < header.block_count; ++i) {
        const uint32_t start = snapshot.block_starts[i];
        const uint32_t size = snapshot.block_starts[i + 1] - start;
        const std::vector<char> frame =
            compressor.compress(std::as_bytes(std::span<const uint64_t>(frame_contents(snapshot, start, size))));
        const PackedBlock block{start, size, static_cast<uint32_t>(packed.size()), static_cast<uint32_t>(frame.size())};
        std::memcpy(&packed[sizeof(header) + i * sizeof(block)], &block, sizeof(block));
        packed.insert(packed.end(), frame.begin(), frame.end());
    }
    snapshot.heap.resize(snapshot.block_starts[0]);
    snapshot.address_words.resize(snapshot.block_starts[0] / kBytesForBitmapWord);
}

void provide_parcels(char* heap, std::span<const char> packed) {
    const auto* header = reinterpret_cast<const Header*>(packed.data());
    const auto* blocks = reinterpret_cast<const PackedBlock*>(header + 1);
    packed_types = {reinterpret_cast<const PackedType*>(blocks + header->block_count), header->type_count};
    unpacker = new Unpacker(heap, packed.data(), {blocks, header->block_count});
    open_parcel = [](uint32_t ticket) { return unpacker->open(ticket); };
}

}  // namespace juliet
