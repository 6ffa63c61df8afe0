// A table is `svec(rows, code, origin, code, origin, ...)`, with a row for each location and a pair for each function.
#include "codegen/ssa/source_table.h"

#include <algorithm>
#include <map>

namespace juliet::codegen {
namespace {

struct Row {
    uint32_t statement;
    uint32_t inlined_at;
    uint32_t function;  // the index of its pair
};

}  // namespace

void keep_only_call_locations(machine::Function& function) {
    for (machine::Instruction& instruction : function.instructions) {
        if (instruction.op != machine::Op::Call) instruction.location = machine::kNone;
    }
}

SimpleVector* make_source_table(const ssa::Function& source, machine::Function& function) {
    std::vector<uint32_t> renumbered(source.locations.size(), machine::kNone);
    std::vector<ssa::LocationId> kept;
    for (machine::Instruction& instruction : function.instructions) {
        if (instruction.location == machine::kNone) continue;
        ssa::LocationId id = instruction.location;
        for (; id != ssa::kNone && renumbered[id] == machine::kNone; id = source.locations[id].inlined_at) {
            renumbered[id] = static_cast<uint32_t>(kept.size());
            kept.push_back(id);
        }
        instruction.location = renumbered[instruction.location];
    }

    gc::Vector<Value> table{nullptr};
    std::map<std::pair<Value, Value>, uint32_t> pairs;
    std::vector<Row> rows;
    for (const ssa::LocationId id : kept) {
        const ssa::Location& location = source.locations[id];
        const auto [pair, is_new] = pairs.try_emplace({location.code, location.origin}, table.size());
        if (is_new) table.insert(table.end(), {location.code, location.origin});
        const uint32_t caller = location.inlined_at == ssa::kNone ? machine::kNone : renumbered[location.inlined_at];
        rows.push_back({location.statement, caller, pair->second});
    }
    table[0] = make_blob<Row>(rows);
    return make_svec(table);
}

void describe_offset(const SimpleVector* table, std::span<const machine::CodeLocation> locations, uint32_t offset,
                     gc::Vector<SourceFrame>& frames) {
    const auto after = std::ranges::upper_bound(locations, offset, {}, &machine::CodeLocation::offset);
    if (after == locations.begin()) return;
    const auto rows = static_cast<String*>(table->at(0))->as_span<Row>();
    for (uint32_t id = std::prev(after)->location; id != machine::kNone; id = rows[id].inlined_at) {
        describe_statement(static_cast<CodeInfo*>(table->at(rows[id].function)), rows[id].statement,
                           table->at(rows[id].function + 1), frames);
        if (rows[id].inlined_at != machine::kNone) frames.back().is_inlined = true;
    }
}

}  // namespace juliet::codegen
