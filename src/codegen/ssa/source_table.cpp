// A table is `svec(rows, code, origin, code, origin, ...)`, with a row and a pair for each location.
#include "codegen/ssa/source_table.h"

#include <algorithm>

namespace juliet::codegen {
namespace {

struct Row {
    uint32_t statement;
    uint32_t inlined_at;
};

}  // namespace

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

    SimpleVector* table = allocate_svec(1 + 2 * kept.size());
    std::vector<Row> rows;
    for (const ssa::LocationId id : kept) {
        const ssa::Location& location = source.locations[id];
        table->set(1 + 2 * rows.size(), location.code);
        table->set(2 + 2 * rows.size(), location.origin);
        const uint32_t caller = location.inlined_at == ssa::kNone ? machine::kNone : renumbered[location.inlined_at];
        rows.push_back({location.statement, caller});
    }
    table->set(0, make_blob<Row>(rows));
    return table;
}

void describe_offset(const SimpleVector* table, std::span<const machine::CodeLocation> locations, uint32_t offset,
                     gc::Vector<SourceFrame>& frames) {
    const auto after = std::ranges::upper_bound(locations, offset, {}, &machine::CodeLocation::offset);
    if (after == locations.begin()) return;
    const auto rows = static_cast<String*>(table->at(0))->as_span<Row>();
    for (uint32_t id = std::prev(after)->location; id != machine::kNone; id = rows[id].inlined_at) {
        describe_statement(static_cast<CodeInfo*>(table->at(1 + 2 * id)), rows[id].statement, table->at(2 + 2 * id),
                           frames);
        if (rows[id].inlined_at != machine::kNone) frames.back().is_inlined = true;
    }
}

}  // namespace juliet::codegen
