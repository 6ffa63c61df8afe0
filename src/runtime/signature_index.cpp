#include "runtime/signature_index.h"

#include <algorithm>

#include "runtime/types/internal.h"
#include "support/hash.h"
#include "support/small_vector.h"

namespace juliet {
namespace {

constexpr size_t kIndexedArguments = 8;

using Path = SmallVector<uint64_t, 12>;

// Stops at `Any` for a union, a `Vararg` and an argument that is not there.
Path path_of(Values types, size_t position) {
    Path path;
    Value type = position < types.size() ? unwrap_union_all(types[position]) : core.any_type;
    while (const auto* var = as<TypeVar>(type)) type = unwrap_union_all(var->upper);
    if (auto* data = as<DataType>(type); data != nullptr && (is_kind(data) || data->name == core.type_name)) {
        Value inner = types::type_parameter_of(data);
        if (inner != nullptr && types::is_unique(inner)) path.push_back(type_hash(inner));
        path.push_back(core.type_name->hash);
    } else if (data != nullptr) {
        if (data->has(kConcrete) && types::is_unique(data)) path.push_back(data->hash);
        for (; data != core.any_type; data = data->super) path.push_back(data->name->hash);
    }
    path.push_back(position);
    std::reverse(path.begin(), path.end());
    uint64_t hash = 0;
    for (uint64_t& step : path) step = hash = hash_mix(hash + 1, step);
    return path;
}

}  // namespace

Values signature_types(Value signature) {
    const DataType* tuple = types::as_tuple_type(unwrap_union_all(signature));
    return tuple != nullptr ? tuple->parameters->values() : Values();
}

size_t SignatureIndex::neighbours(std::span<const uint64_t> path) const {
    const auto found = nodes_.find(path.back());
    return found != nodes_.end() ? found->second.here.size() + found->second.below.size() : 0;
}

void SignatureIndex::add(Values types) {
    // The callee tells signatures apart less often than the other arguments, and `Any` never does.
    size_t chosen = 0;
    size_t fewest = SIZE_MAX;
    const size_t count = std::min(types.size(), kIndexedArguments);
    for (size_t i = 1; i <= count; ++i) {
        const Path path = path_of(types, i % count);
        if (path.size() == 1 || neighbours(path) >= fewest) continue;
        chosen = i % count;
        fewest = neighbours(path);
    }
    const Path path = path_of(types, chosen);
    for (size_t i = 0; i + 1 < path.size(); ++i) nodes_[path[i]].below.push_back(size_);
    nodes_[path.back()].here.push_back(size_++);
}

std::vector<uint32_t> SignatureIndex::candidates(Values types) const {
    std::vector<uint32_t> result;
    const bool is_open = types.empty() || is<Vararg>(types.back());
    for (size_t position = 0; position < kIndexedArguments && (is_open || position < types.size()); ++position) {
        const Path path = path_of(types, position);
        for (const uint64_t step : path) {
            const auto found = nodes_.find(step);
            if (found == nodes_.end()) break;
            const auto& [here, below] = found->second;
            result.insert(result.end(), here.begin(), here.end());
            if (step == path.back()) result.insert(result.end(), below.begin(), below.end());
        }
    }
    std::ranges::sort(result);
    result.erase(std::unique(result.begin(), result.end()), result.end());
    return result;
}

}  // namespace juliet
