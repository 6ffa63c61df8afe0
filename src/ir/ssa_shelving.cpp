// A blob is 32-bit words. Each is coded as a variable-length difference from the word one instruction earlier, which
// is mostly zero or small, since instructions make up most of a blob.
#include "ir/ssa_shelving.h"

#include "ir/ssa_compact.h"

namespace juliet::ssa {
namespace {

constexpr size_t kStride = sizeof(CompactFunction::PackedInstruction) / sizeof(uint32_t);

uint32_t predicted(std::span<const uint32_t> words, size_t i) { return i < kStride ? 0 : words[i - kStride]; }

void put(std::string& bytes, uint32_t number) {
    for (; number >= 0x80; number >>= 7) bytes.push_back(static_cast<char>(number | 0x80));
    bytes.push_back(static_cast<char>(number));
}

uint32_t take(const char*& bytes) {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        const auto byte = static_cast<uint8_t>(*bytes++);
        number |= static_cast<uint32_t>(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

}  // namespace

void Shelver::shelve(SimpleVector* compacted) {
    const auto* blob = as<String>(compacted->at(0));
    if (blob == nullptr) return;
    const auto words = blob->as_span<uint32_t>();
    std::string bytes;
    put(bytes, words.size());
    for (size_t i = 0; i < words.size(); ++i) {
        const uint32_t difference = words[i] - predicted(words, i);
        put(bytes, (difference << 1) ^ (0 - (difference >> 31)));
    }
    SimpleVector*& shelved = shared_[bytes];
    if (shelved == nullptr) shelved = make_svec({make_string(bytes)});
    compacted->set(0, shelved);
}

String* unshelved_blob(SimpleVector* compacted) {
    Value first = __atomic_load_n(compacted->begin(), __ATOMIC_ACQUIRE);
    if (is<String>(first)) return static_cast<String*>(first);
    const char* bytes = static_cast<String*>(static_cast<SimpleVector*>(first)->at(0))->data();
    String* blob = allocate_string(take(bytes) * sizeof(uint32_t));
    const auto words = blob->as_span<uint32_t>();
    for (size_t i = 0; i < words.size(); ++i) {
        const uint32_t folded = take(bytes);
        words[i] = predicted(words, i) + ((folded >> 1) ^ (0 - (folded & 1)));
    }
    compacted->set(0, blob);
    return blob;
}

}  // namespace juliet::ssa
