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

std::span<const Row> rows_of(const SimpleVector* table) { return static_cast<String*>(table->at(0))->as_span<Row>(); }

}  // namespace

void keep_only_call_locations(machine::Function& function) {
    bool has_location = false;
    for (machine::Instruction& instruction : function.instructions) {
        if (instruction.op != machine::Op::Call && has_location) instruction.location = machine::kNone;
        has_location = has_location || instruction.location != machine::kNone;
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

size_t location_count(const SimpleVector* table) { return rows_of(table).size(); }

void describe_location(const SimpleVector* table, uint32_t location, gc::Vector<SourceFrame>& frames) {
    const auto rows = rows_of(table);
    for (uint32_t id = location; id != machine::kNone; id = rows[id].inlined_at) {
        describe_statement(static_cast<CodeInfo*>(table->at(rows[id].function)), rows[id].statement,
                           table->at(rows[id].function + 1), frames);
        if (rows[id].inlined_at != machine::kNone) frames.back().is_inlined = true;
    }
}

void describe_offset(const SimpleVector* table, std::span<const machine::CodeLocation> locations, uint32_t offset,
                     gc::Vector<SourceFrame>& frames, bool must_name_function) {
    auto after = std::ranges::upper_bound(locations, offset, {}, &machine::CodeLocation::offset);
    if (after != locations.begin() && std::prev(after)->location != machine::kNone)
        return describe_location(table, std::prev(after)->location, frames);
    if (!must_name_function || location_count(table) == 0) return;
    // The line is a guess, from the nearest earlier code that has one.
    while (after != locations.begin() && std::prev(after)->location == machine::kNone) --after;
    gc::Vector<SourceFrame> nearest;
    describe_location(table, after != locations.begin() ? std::prev(after)->location : 0, nearest);
    frames.push_back(nearest.back());
}

}  // namespace juliet::codegen
