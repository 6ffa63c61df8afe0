// Any bytes, by any rule and from any offset, parse or give a message.
#include "api/startup.h"
#include "frontend/parser.h"
#include "support/fatal.h"

using namespace juliet;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    [[maybe_unused]] static const bool has_started = (start_bare_runtime(), true);
    for (const ParseRule rule : {ParseRule::All, ParseRule::Statement, ParseRule::Atom}) {
        const size_t offset = rule == ParseRule::All ? 0 : size / 3;
        const ParseResult result = parse({data, size}, "fuzz.jl"_sym, rule, 1, offset);
        if (result.tree == nullptr || result.next_offset < offset || result.next_offset > size) fatal("a bad result");
        if (!result.error.empty() && result.error.find("fuzz.jl:") == std::string::npos) fatal("an error has no place");
    }
    return 0;
}
