// An abstract interpreter: the parameters, the view of the method tables and the cache with which code is inferred.
//
// All that inference remembers is a `CodeInstance`, so that world ranges and back edges work alike for the result of a
// method instance, the result for particular constant arguments, a method lookup and an answer of `_return_type`.
#pragma once

#include "inference/effects.h"
#include "inference/lattice.h"
#include "runtime/code_info.h"
#include "runtime/method.h"

namespace juliet {

struct Frame;

struct InferenceParameters {
    uint32_t max_methods = 3;         // that may match a call whose result is still inferred
    uint32_t max_exact_methods = 12;  // the same for a user's function, if each match has concrete types
    uint32_t max_union_split = 4;     // combinations of union members that are looked up one by one
    uint32_t max_splat = 32;          // elements that a splat is followed for
    uint32_t max_vagueness = 5;       // how far calls with abstract arguments are followed into the library; at most 7
    uint32_t max_depth = 160;         // of nested calls
    uint64_t max_steps = 3000000;     // statements in one query; further calls give `Any`
    uint32_t inline_cost = 100;       // of the largest function that is inlined unasked
    bool evaluates_calls = true;      // runs pure calls with constant arguments, by the native methods
    bool evaluates_types = false;     // otherwise, still runs the library's foldable functions of types and names
    bool speculates = true;           // guards dynamic calls with the types that the interpreter saw
    bool skips_throw_blocks = true;   // leaves the calls that only prepare an exception dynamic
    bool skips_only_library = false;  // and does that only in the library's code
    bool enters_families = true;      // follows calls into the library with types whose parameters are unknown
};

// `CodeInstance::flags`.
enum ResultFlag : uint32_t {
    kConstantResult = 1,         // always returns its constant and does nothing else
    kRecursive = 2,              // calls itself
    kNeedsStaticParameters = 4,  // reads one that its signature does not determine
    kCanInline = 8,
    kShouldInline = 16,
    kHasDynamicParts = 32,  // knowing more of its arguments may give better code
    kReturnsFresh = 64,     // makes a mutable object that only its result refers to
};

// Three bits hold the vagueness at which a result was inferred, if it is the poorer for that; otherwise 0.
constexpr uint32_t kVaguenessShift = 8;
inline uint32_t limiting_vagueness(const CodeInstance* code) { return code->flags >> kVaguenessShift & 7; }

// The upper bits say which arguments the optimised code uses. The last stands for all further ones.
constexpr uint32_t used_argument_flag(size_t argument) { return uint32_t{1} << (argument < 15 ? 16 + argument : 31); }

inline bool has_flag(const CodeInstance* code, ResultFlag flag) { return (code->flags & flag) != 0; }
inline Lattice result_of(const CodeInstance* code) { return Lattice::decode(code->return_detail); }
inline WorldRange worlds_of(const CodeInstance* code) { return {code->min_world, code->max_world}; }
// Whether a call of `code` can be compiled without inferring it again.
inline bool is_callable(const CodeInstance* code) {
    return code->inferred != nullptr || has_flag(code, kConstantResult);
}

class AbstractInterpreter {
public:
    // `cache` is a hash set that its maker keeps alive. Results are linked into method instances only if `owner` is
    // null.
    AbstractInterpreter(InferenceParameters parameters, List* cache, Value owner)
        : parameters_(parameters), cache_(cache), owner_(owner) {}
    AbstractInterpreter(const AbstractInterpreter&) = delete;
    AbstractInterpreter& operator=(const AbstractInterpreter&) = delete;
    virtual ~AbstractInterpreter() = default;

    [[nodiscard]] const InferenceParameters& parameters() const { return parameters_; }
    [[nodiscard]] Value owner() const { return owner_; }

    // The view of the method tables.
    virtual MethodMatches matching_methods(Value signature, World world, size_t limit) {
        return find_methods(signature, world, limit);
    }

    // Null, or a result whose `return_detail`, unless that is null, says what a global that is no constant holds.
    virtual CodeInstance* assumption(Binding* /*owner*/) { return nullptr; }

    // Completes `frame.code_instance`, whose result and effects are set, with IR and an inlining cost.
    virtual void finish(Frame& frame) = 0;

    // For each of `frame.box_guesses`, the type of all that its code stores in the box; `Any` if other code may too.
    virtual ScannedList<Value> contents_of_boxes(const Frame& frame);

    // ---- The cache. A key is a list of values that are compared with `===`.

    [[nodiscard]] CodeInstance* cached(Values key, World world) const;
    [[nodiscard]] CodeInstance* cached(MethodInstance* instance, World world, bool must_be_callable) const;
    void remember(Values key, CodeInstance* code);  // under `world_lock`
    void remember(CodeInstance* code);              // the same, as the result of its method instance

    // The results for method instances that the cache holds. The native interpreter's are in those instances instead.
    [[nodiscard]] gc::Vector<CodeInstance*> results() const;

private:
    InferenceParameters parameters_;
    List* cache_;
    Value owner_;
};

// What is known of each argument of an instance, the callee first and varargs as one tuple.
void infer_argument_types(const MethodInstance* instance, const CodeInfo* code, ScannedList<Lattice>& types);

}  // namespace juliet
