// The counters behind `--code-coverage`. Lowering gives each line of a function a counter and a call that bumps it.
// That call is an effect like any other, so no tier and no optimisation can change a count.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "runtime/value.h"

namespace juliet {

// Source files, by how their paths begin. The library's paths are relative, and those of all other files absolute.
struct FileSelection {
    std::string prefix;  // empty, or ends with a slash

    [[nodiscard]] bool has(const Symbol* file) const;
};

using LineTotals = std::map<std::pair<Symbol*, int64_t>, uint64_t>;  // by file and line
Value as_triples(const LineTotals& lines);                           // `svec(file, line, total, file, ...)`

// The files whose lines are counted, if any are. It is set before other threads start.
extern std::optional<FileSelection> counted_files;

// Names the native function that takes the number of a counter, and bumps it.
inline Symbol* line_counting_function() { return "juliet_count_line"_sym; }

// `first` is the first counter of the same function, unless this one is. There is no counter if too many exist.
std::optional<uint32_t> add_line_counter(Symbol* file, int64_t line, std::optional<uint32_t> first);

}  // namespace juliet
