// A conservative mark-and-sweep collector over WebAssembly's pages. A page holds cells of one size, or part of one
// large cell. A free cell has a zero type word and then the address of the next. Generated code copies the addresses
// that it needs into its frame before each call that may collect.
#include <algorithm>

#include "wasm/guest/guest.h"

namespace juliet::wasm {
namespace {

constexpr uint32_t kPageBytes = uint32_t{1} << 16;
constexpr uint32_t kMostPages = 65535;
constexpr uint32_t kWord = 8;
constexpr uint32_t kLargestExactCell = 256;
constexpr uint32_t kLargestSmallCell = kPageBytes / 2;
constexpr uint32_t kLeastBudget = uint32_t{4} << 20;
constexpr uint32_t kMarkBit = 1;
constexpr uint32_t kMostPending = uint32_t{1} << 16;

struct Page {
    uint32_t cell_bytes;  // 0 if the page is not in use
    uint16_t first;       // the page in which its cells begin
    bool is_free;
};

Page pages[kMostPages];
uint32_t page_count = 0;
uint32_t first_free_page = 0;  // none before it is free
uint32_t free_cells[kLargestExactCell / kWord + 16];
uint64_t allocated_bytes = 0;
uint64_t budget = kLeastBudget;
uint32_t pending[kMostPending];
uint32_t pending_count = 0;
bool has_overflowed = false;

uint32_t& word_at(uint32_t address) { return *reinterpret_cast<uint32_t*>(address); }
uint32_t pages_for(uint32_t bytes) { return (bytes - 1) / kPageBytes + 1; }

// Sizes go in steps of a word, and then in powers of two.
uint32_t size_class(uint32_t cell_bytes) {
    return cell_bytes <= kLargestExactCell ? cell_bytes / kWord : kLargestExactCell / kWord + __builtin_ctz(cell_bytes);
}

uint32_t grow_memory(uint32_t count) {
    const size_t first = __builtin_wasm_memory_grow(0, count);
    if (first == SIZE_MAX || first + count > kMostPages) fail("OutOfMemoryError()");
    return first;
}

uint32_t take_pages(uint32_t cell_bytes) {
    const uint32_t count = pages_for(cell_bytes);
    while (first_free_page < page_count && !pages[first_free_page].is_free) ++first_free_page;
    uint32_t run = 0;
    uint32_t end = first_free_page;
    for (; end < page_count && run < count; ++end) run = pages[end].is_free ? run + 1 : 0;
    if (run < count) {
        // Growing is slow in some hosts, so it goes in steps.
        const uint32_t added = std::max(count, std::min(page_count / 4 + 16, uint32_t{1024}));
        const uint32_t first = grow_memory(added);
        page_count = first + added;
        for (uint32_t i = first; i < page_count; ++i) pages[i].is_free = true;
        first_free_page = std::min(first_free_page, first);
        end = first + count;
    }
    for (uint32_t i = end - count; i < end; ++i) pages[i] = {cell_bytes, static_cast<uint16_t>(end - count), false};
    return (end - count) * kPageBytes;
}

__attribute__((noinline)) uint32_t fresh_cells(uint32_t cell_bytes) {
    const uint32_t start = take_pages(cell_bytes);
    const uint32_t last = start + (kPageBytes / cell_bytes - 1) * cell_bytes;
    for (uint32_t cell = start; cell <= last; cell += cell_bytes) {
        word_at(cell) = 0;
        word_at(cell + kWord) = cell < last ? cell + cell_bytes : 0;
    }
    return start;
}

// An address just past an object still counts, and none points at a type word.
void mark(uint32_t address) {
    const uint32_t inside = address - 1;
    if (inside / kPageBytes >= page_count) return;
    const Page page = pages[inside / kPageBytes];
    if (page.cell_bytes == 0) return;
    const uint32_t start = page.first * kPageBytes;
    const uint32_t offset = (inside - start) / page.cell_bytes * page.cell_bytes;
    if (offset != 0 && offset + page.cell_bytes > kPageBytes) return;
    uint32_t& header = word_at(start + offset);
    if (header == 0 || (header & kMarkBit) != 0) return;
    header |= kMarkBit;
    if (pending_count < kMostPending) {
        pending[pending_count++] = start + offset;
    } else {
        has_overflowed = true;
    }
}

void scan(uint32_t cell) {
    const Layout* layout = type_of(reinterpret_cast<Value>(cell + kWord))->layout;
    uint32_t bytes = pages[cell / kPageBytes].cell_bytes;
    if (layout->kind == LayoutKind::Memory) {
        if (layout->element_kind != FieldKind::Reference && layout->pointer_count == 0) bytes = kWord + sizeof(Buffer);
    } else if (layout->kind == LayoutKind::Fields || layout->kind == LayoutKind::Bytes) {
        for (const uint32_t offset : layout->pointer_offsets()) mark(word_at(cell + kWord + offset));
        return;
    }
    for (uint32_t offset = kWord; offset < bytes; offset += kWord) mark(word_at(cell + offset));
}

void drain() {
    while (pending_count > 0) scan(pending[--pending_count]);
}

void mark_root(uint32_t address) {
    mark(address);
    drain();
}

uint32_t cells_in(Page page) { return std::max(kPageBytes / page.cell_bytes, uint32_t{1}); }

// Marked cells that found no room among the pending ones are among all marked cells.
void rescan_marked() {
    has_overflowed = false;
    for (uint32_t index = 0; index < page_count; ++index) {
        const Page page = pages[index];
        for (uint32_t i = 0; page.cell_bytes != 0 && page.first == index && i < cells_in(page); ++i) {
            const uint32_t cell = index * kPageBytes + i * page.cell_bytes;
            if ((word_at(cell) & kMarkBit) != 0) scan(cell);
            drain();
        }
    }
}

// Gives the bytes that survive.
uint32_t sweep(uint32_t index) {
    const Page page = pages[index];
    const bool is_small = page.cell_bytes <= kLargestSmallCell;
    uint32_t free = is_small ? free_cells[size_class(page.cell_bytes)] : 0;
    uint32_t live = 0;
    for (uint32_t i = cells_in(page); i-- > 0;) {
        const uint32_t cell = index * kPageBytes + i * page.cell_bytes;
        if ((word_at(cell) & kMarkBit) != 0) {
            word_at(cell) &= ~kMarkBit;
            live += page.cell_bytes;
        } else {
            word_at(cell) = 0;
            word_at(cell + kWord) = free;
            free = cell;
        }
    }
    if (live == 0) std::fill_n(pages + index, pages_for(page.cell_bytes), Page{0, 0, true});
    if (live != 0 && is_small) free_cells[size_class(page.cell_bytes)] = free;
    return live;
}

__attribute__((noinline)) void collect() {
    const uint32_t frame = address_of(__builtin_frame_address(0)) & ~3U;
    for (uint32_t address = frame; address < kStackBytes; address += sizeof(uint32_t)) mark_root(word_at(address));
    for (uint32_t address = kImageAddress; address < image().objects_end; address += kWord) mark_root(word_at(address));
    visit_exceptions(mark_root);
    while (has_overflowed) rescan_marked();

    std::memset(free_cells, 0, sizeof(free_cells));
    uint64_t live = image().objects_end - kImageAddress;
    for (uint32_t index = 0; index < page_count; ++index) {
        if (pages[index].cell_bytes != 0 && pages[index].first == index) live += sweep(index);
    }
    first_free_page = 0;
    allocated_bytes = 0;
    budget = std::max<uint64_t>(kLeastBudget, live);
}

}  // namespace

Value allocate(const Type* type, size_t payload) {
    uint32_t bytes = std::max<uint32_t>((payload + 2 * kWord - 1) & ~(kWord - 1), 2 * kWord);
    uint32_t cell = 0;
    if (bytes > kLargestSmallCell) {
        cell = take_pages(bytes);
    } else {
        if (bytes > kLargestExactCell) bytes = uint32_t{2} << (31 - __builtin_clz(bytes - 1));
        uint32_t& free = free_cells[size_class(bytes)];
        cell = free != 0 ? free : fresh_cells(bytes);
        free = word_at(cell + kWord);
    }
    allocated_bytes += bytes;
    auto* words = reinterpret_cast<volatile uint64_t*>(cell);  // or the loop would become a slow `memory.fill`
    for (uint32_t i = 1; bytes <= kLargestExactCell && i < bytes / kWord; ++i) words[i] = 0;
    if (bytes > kLargestExactCell) std::memset(reinterpret_cast<void*>(cell), 0, bytes);
    words[0] = address_of(type);
    return reinterpret_cast<Value>(cell + kWord);
}

void* allocate_permanent(size_t bytes) {
    static uint32_t next = 0;
    static uint32_t end = 0;
    bytes = (bytes + kWord - 1) & ~(kWord - 1);
    if (bytes > end - next) {
        next = grow_memory(pages_for(bytes)) * kPageBytes;
        end = next + pages_for(bytes) * kPageBytes;
    }
    next += bytes;
    return reinterpret_cast<void*>(next - bytes);
}

void collect_if_due() {
    if (allocated_bytes > budget) collect();
}

JULIET_NATIVE(Value, juliet_allocate, (const Type* type, size_t payload)) {
    collect_if_due();
    return allocate(type, payload);
}

// Its caller has not saved its addresses, so the collection waits for the next allocation.
JULIET_NATIVE(void, juliet_gc_collect, (bool /*is_full*/)) { allocated_bytes = budget + 1; }

}  // namespace juliet::wasm
