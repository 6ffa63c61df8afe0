// What the search for a program's code knows of each function, and how it tells that one cannot be held.
//
// Code is *required* if the roots reach it outside of the library's error paths, and then what it cannot do refuses
// the program. On an error path it throws in place of the exception that was being made. A library method that is one
// of several targets of a dynamic call may never run, so what that cannot do throws too, and is worth a warning.
#pragma once

#include <map>
#include <set>

#include "codegen/wasm_backend.h"
#include "ir/ssa.h"
#include "wasm/type_flow.h"

namespace juliet::wasm {

using Frames = gc::Vector<SourceFrame>;

struct Body {
    struct Call {
        Body* callee;
        ssa::ValueId site;
    };

    struct Obstacle {
        std::string action;  // completes "a program that ..."
        Frames frames;
        bool is_limit = false;  // only some runs can meet it, so it is worth a warning and no refusal
    };

    CodeInstance* code = nullptr;
    ssa::Function function;                           // empty if the result is a constant
    std::vector<bool> is_error_path;                  // by block
    std::map<ssa::ValueId, std::string> unavailable;  // what these instructions do, outside of error paths
    enum class Fitness : uint8_t { Unknown, Fits, DoesNotFit } fitness = Fitness::Unknown;

    // Set once it is part of the program.
    bool is_included = false;
    std::vector<Call> required_calls;
    std::vector<Obstacle> obstacles;
    std::vector<TypeFlow::Place> values;
    std::vector<TypeFlow::Place> slots;
    TypeFlow::Place result{};
    std::vector<bool> is_reached;        // by block
    std::set<ssa::ValueId> polymorphic;  // its calls that have several targets

    [[nodiscard]] bool is_users() const;
    [[nodiscard]] Frames frames_at(ssa::ValueId id) const;
};

class Bodies {
public:
    explicit Bodies(const machine::WasmRuntime& runtime) : runtime_(runtime) {}

    Body& operator[](CodeInstance* code);

    // Whether the function and its direct callees need only what WebAssembly has, error paths aside.
    bool fits(Body& body);

private:
    void find_unavailable(Body& body) const;

    const machine::WasmRuntime& runtime_;
    std::unordered_map<CodeInstance*, Body> bodies_;
    gc::Vector<CodeInstance*> kept_;
};

struct Verdict {
    std::string refusal;  // empty if the program fits
    std::vector<std::string> warnings;
};

// Each message has the shortest chain of calls from a root.
Verdict judge(std::span<Body* const> roots);

}  // namespace juliet::wasm
