// One query to an abstract interpreter, with the frames that it has not finished. It lives on the machine stack.
#pragma once

#include "inference/frame.h"

namespace juliet {

// A call as inference sees it. The callee is the first argument, and the last may be the rest.
struct CallSite {
    Lattices arguments;
    std::span<const uint32_t> slots;  // the slot that holds each argument, or `kNoSlot`; may be shorter
    uint8_t flags = 0;                // `lowered::StatementFlag`s
    bool is_cold = false;             // only prepares an exception

    [[nodiscard]] uint32_t slot_of(size_t i) const { return i < slots.size() ? slots[i] : kNoSlot; }
};

// A cached method lookup.
class Lookup {
public:
    enum Flag : uint32_t { kTooMany = 1, kAmbiguous = 2, kCovered = 4 };

    explicit Lookup(const CodeInstance* entry) : entry_(entry) {}

    [[nodiscard]] bool has(Flag flag) const { return (entry_->flags & flag) != 0; }
    [[nodiscard]] size_t size() const { return matches()->size() / kStride; }
    [[nodiscard]] MethodInstance* instance(size_t i) const { return as<MethodInstance>(matches()->at(kStride * i)); }
    // What dispatch runs for all calls of that instance; null if that depends on the arguments.
    [[nodiscard]] MethodInstance* dispatched(size_t i) const {
        return as<MethodInstance>(matches()->at(kStride * i + 1));
    }
    // If the method only calls a builtin: for the callee and each operand, a constant or null for the code's own
    // operand.
    [[nodiscard]] SimpleVector* forwarded(size_t i) const { return as<SimpleVector>(matches()->at(kStride * i + 2)); }

    static constexpr size_t kStride = 3;

private:
    [[nodiscard]] SimpleVector* matches() const { return static_cast<SimpleVector*>(entry_->inferred); }

    const CodeInstance* entry_;
};

class Session {
public:
    Session(AbstractInterpreter& interpreter, World world, Session* outer = nullptr);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    // A callable result. Null if the instance has no source.
    CodeInstance* infer(MethodInstance* instance);
    // The type of a call of the tuple type `signature`, as a cached result. The cache keeps the answer the same for
    // all who ask.
    CodeInstance* infer_call_type(Value signature);

    // Whether `task` is inside a session: the Julia code that it runs is then a generator or a constant call.
    static bool is_active(const TaskState* task);

private:
    // What a callee gives, for now if it is not finished.
    struct Callee {
        CodeInstance* code = nullptr;  // null if nothing is known
        Lattice result = Lattice::any();
        Effects effects = effect::kUnknown;
        bool is_finished = false;
    };

    // session.cpp: frames, cycles and publishing
    Callee infer_callee(Caller& caller, MethodInstance* instance, bool must_be_callable, uint32_t vagueness = 0);
    Callee infer_with_constants(Caller& caller, MethodInstance* instance, CodeInfo* code, Lattices arguments,
                                uint32_t vagueness);
    Callee start_frame(Caller& caller, MethodInstance* instance, CodeInfo* code, Lattices constants, bool callable,
                       uint32_t vagueness);
    Callee read_unfinished(Caller& caller, Frame& callee);
    static Callee read_finished(Caller& caller, CodeInstance* code);
    static void depend_on(Caller& caller, CodeInstance* code);
    [[nodiscard]] bool may_go_deeper(Caller& caller, uint32_t vagueness) const;
    bool settle(Frame& head);
    void finish_from(Frame& head);
    void pop_frames(size_t count);
    void add_edges(const Caller& caller, CodeInstance* code) const;
    [[nodiscard]] WorldRange checked_worlds(const Caller& caller) const;
    CodeInstance* make_result(MethodInstance* instance) const;

    // statements.cpp: the dataflow of one frame
    void run(Frame& frame);
    void run_block(Frame& frame, uint32_t block);
    Plan run_statement(Frame& frame, uint32_t index, bool is_cold);

    // calls.cpp: generic functions
    Plan infer_call(Caller& caller, const CallSite& site);
    Plan infer_generic_call(Caller& caller, const CallSite& site);
    CallCase infer_case(Caller& caller, const CallSite& site, MethodInstance* instance, MethodInstance* dispatched);
    void find_target(Caller& caller, CallCase& found, MethodInstance* dispatched);
    Lattice evaluate_call(MethodInstance* instance, Lattices arguments) const;

    // typed_boxes.cpp
    void type_boxes(Frame& frame);

    // speculation.cpp
    void speculate(Frame& frame, uint32_t statement, const CallSite& site, Plan& plan);
    void add_guess(Frame& frame, const CallSite& site, Values types, ScannedList<CallCase, 2>& guesses);

    // method_lookup.cpp
    Lookup lookup(Caller& caller, Lattices arguments);
    static MethodInstance* dispatched_instance(MethodInstance* instance);
    SimpleVector* forwarded_call(Caller& query, const MethodInstance* instance) const;
    CallCase infer_forwarded(Caller& caller, const CallSite& site, MethodInstance* instance, SimpleVector* constants);

    // special_calls.cpp: globals, and the builtins that call functions or depend on the world
    Plan read_global(Caller& caller, Binding* binding);
    ResolvedBinding resolve(Caller& caller, Binding* binding) const;
    Plan infer_builtin(Caller& caller, BuiltinId id, const CallSite& site);
    Plan infer_global_builtin(Caller& caller, BuiltinId id, Lattices arguments, Plan general);
    Plan infer_invoke(Caller& caller, const CallSite& site, Plan general);
    Plan infer_applicable(Caller& caller, Lattices arguments, Plan general);
    Plan infer_return_type_call(Caller& caller, Lattice signature, Plan general);

    // splats.cpp
    Plan infer_splat(Caller& caller, const CallSite& site, Plan general);
    bool iterate_collection(Caller& caller, Lattice iterate, Lattice collection, ScannedList<Lattice>& elements,
                            ScannedList<Plan>& steps);

    AbstractInterpreter& interpreter_;
    const InferenceParameters& parameters_;
    World world_;
    World latest_at_start_;
    Session* outer_;
    TaskState* task_;
    Value queried_signature_ = nullptr;
    uint64_t steps_;
    ScannedArena arena_;
    SmallVector<Frame*, 32> frames_;
};

}  // namespace juliet
