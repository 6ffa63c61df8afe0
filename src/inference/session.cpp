// Starting frames, solving cycles of recursive calls, and publishing the results.
//
// A call of an unfinished frame takes its result so far, and runs again when that grows. The first frame of a cycle
// runs all the members until nothing changes, and then they are finished together.
#include "inference/session.h"

#include <algorithm>

#include "runtime/parcel.h"

namespace juliet {
namespace {

constexpr uint32_t kMaxConstantRecursion = 8;
// Jumps times slots. Each block has a state for every slot, so code beyond this is left to the interpreter.
constexpr size_t kMaxStateSize = 5'000'000;

// The tasks that are inside a session, once for each.
std::mutex active_mutex;
std::atomic<size_t> active_count = 0;
SmallVector<const TaskState*, 16>& active_tasks() {
    static auto* tasks = new SmallVector<const TaskState*, 16>();
    return *tasks;
}

bool is_huge(const CodeInfo* code) {
    const auto statements = lowered::statements(code);
    const size_t slots = code->slot_names->size();
    if (statements.size() * slots <= kMaxStateSize) return false;
    const size_t jumps = std::ranges::count_if(statements, [](const lowered::Statement& statement) {
        return statement.op == lowered::Op::Goto || statement.op == lowered::Op::GotoIfNot;
    });
    return jumps * slots > kMaxStateSize;
}

CodeInfo* source_or_null(MethodInstance* instance) {
    if (instance->method != nullptr && instance->method->generator != nullptr) {
        auto* signature = as<DataType>(instance->signature);
        if (signature == nullptr || !signature->has(kDispatchTuple)) return nullptr;
    }
    CodeInfo* code = nullptr;
    catching([&] { code = source_of(instance); });
    return code != nullptr && is_huge(code) ? nullptr : code;
}

Effects effects_of(const Frame& frame) {
    Effects effects = effect::kTotal;
    for (uint32_t b = 0; b < frame.graph.size(); ++b) {
        const lowered::FlowBlock& block = frame.graph[b];
        if (!frame.blocks[b].is_reached) continue;
        if (block.handler != lowered::kNoBlock) effects = effect::kUnknown;
        if (frame.blocks[b].jumps && block.jump <= b) effects &= ~effect::kTerminates;
        for (uint32_t i = block.first; i < block.end; ++i) {
            effects &= frame.facts[i].plan.effects;
            if (frame.facts[i].plan.result.is_bottom()) break;
        }
    }
    return with_if(effects, effect::kFoldable, frame.code->has(kFoldable));
}

void note_limited(Caller& caller) {
    if (caller.frame != nullptr) caller.frame->code_instance->flags |= caller.frame->vagueness << kVaguenessShift;
}

ScannedList<Value> constants_key(MethodInstance* instance, Lattices arguments) {
    ScannedList<Value> key{instance};
    key.append(encoded(arguments));
    return key;
}

void enter(Frame& frame) {
    for (uint32_t slot = 0; slot < frame.graph.slot_count(); ++slot) {
        frame.entry_states[slot] =
            slot < frame.arguments.size() ? SlotState(frame.arguments[slot], false) : SlotState::unassigned();
    }
    frame.blocks[0].is_reached = true;
    frame.enqueue(0);
}

}  // namespace

Frame::Frame(MethodInstance* instance, CodeInfo* code, ScannedArena& arena)
    : instance(instance),
      code(code),
      graph(code),
      facts(arena.allocate<StatementFacts>(lowered::statements(code).size())),
      operand_types(arena.allocate<Lattice>(code->operands->as_span<lowered::Operand>().size())),
      blocks(arena.allocate<BlockFacts>(graph.size())),
      entry_states(arena.allocate<SlotState>(size_t{graph.size()} * graph.slot_count())),
      state(arena.allocate<SlotState>(graph.slot_count())),
      assigned_at(arena.allocate<uint32_t>(graph.slot_count())),
      queued(arena.allocate<uint64_t>(graph.size() / 64 + 1)) {
    frame = this;
}

void Frame::start_over() {
    std::fill_n(facts, lowered::statements(code).size(), StatementFacts{});
    std::fill_n(blocks, graph.size(), BlockFacts{});
    std::fill_n(entry_states, size_t{graph.size()} * graph.slot_count(), SlotState(Lattice(), false));
    cases.clear();
    plans.clear();
    enter(*this);
}

Session::Session(AbstractInterpreter& interpreter, World world, Session* outer)
    : interpreter_(interpreter),
      parameters_(interpreter.parameters()),
      world_(world),
      latest_at_start_(latest_world()),
      outer_(outer),
      task_(current_task()),
      steps_(outer != nullptr ? outer->steps_ : 0) {
    ++task_->interrupts_deferred;
    const std::lock_guard lock(active_mutex);
    active_tasks().push_back(task_);
    ++active_count;
}

Session::~Session() {
    pop_frames(0);
    if (outer_ != nullptr) outer_->steps_ = steps_;
    --task_->interrupts_deferred;
    const std::lock_guard lock(active_mutex);
    active_tasks().erase_at(active_tasks().index_of(task_));
    --active_count;
}

bool Session::is_active(const TaskState* task) {
    if (active_count.load(std::memory_order_relaxed) == 0) return false;
    const std::lock_guard lock(active_mutex);
    return active_tasks().contains(task);
}

CodeInstance* Session::infer(MethodInstance* instance) {
    Caller query;
    return infer_callee(query, instance, true).code;
}

CodeInstance* Session::infer_call_type(Value signature) {
    const Value key[] = {"return_type"_sym, signature};
    if (CodeInstance* known = interpreter_.cached(key, world_)) return known;
    queried_signature_ = signature;
    Caller query;
    Plan plan{.result = signature == core.bottom ? Lattice::bottom() : Lattice::any()};
    if (auto* tuple = as_instance_of(unwrap_union_all(signature), core.tuple_name)) {
        ScannedList<Lattice> arguments;
        for (Value parameter : *tuple->parameters) {
            auto* repeated = as<Vararg>(parameter);
            arguments.push_back(repeated != nullptr ? Lattice::rest(close_type(vararg_element(repeated), signature))
                                                    : Lattice::of(close_type(parameter, signature)));
        }
        if (!arguments.empty()) plan = infer_call(query, {arguments, {}});
    }
    CodeInstance* answer = make_result(nullptr);
    gc::store(answer, answer->return_type, plan.result.type());
    answer->effects = plan.effects;
    const std::lock_guard lock(world_lock);
    if (CodeInstance* known = interpreter_.cached(key, world_)) return known;
    const WorldRange valid = checked_worlds(query);
    answer->min_world = valid.min;
    answer->max_world = valid.max;
    add_edges(query, answer);
    interpreter_.remember(key, answer);
    return answer;
}

CodeInstance* Session::make_result(MethodInstance* instance) const {
    auto* code = make<CodeInstance>();
    code->instance = instance;
    code->owner = interpreter_.owner();
    code->return_type = core.any_type;
    code->max_world = kLastWorld;
    return code;
}

void Session::depend_on(Caller& caller, CodeInstance* code) {
    caller.valid.narrow(worlds_of(code));
    if (caller.edges.empty() || caller.edges.back() != code) caller.edges.push_back(code);
}

Session::Callee Session::read_finished(Caller& caller, CodeInstance* code) {
    depend_on(caller, code);
    if (limiting_vagueness(code) != 0) note_limited(caller);
    return {code, result_of(code), static_cast<Effects>(code->effects), true};
}

Session::Callee Session::read_unfinished(Caller& caller, Frame& callee) {
    Frame& reader = *caller.frame;
    reader.lowest_reached = std::min(reader.lowest_reached, callee.lowest_reached);
    reader.read_unfinished = true;
    const Reader place{&reader, reader.current_block};
    if (!callee.readers.contains(place)) callee.readers.push_back(place);
    if (callee.is_running) callee.code_instance->flags |= kRecursive;
    depend_on(caller, callee.code_instance);
    return {callee.code_instance, callee.result, effect::kUnknown, false};
}

bool Session::may_go_deeper(Caller& caller, uint32_t vagueness) const {
    if (vagueness > parameters_.max_vagueness) {
        note_limited(caller);
        return false;
    }
    return caller.frame == nullptr || (steps_ < parameters_.max_steps && caller.frame->depth < parameters_.max_depth);
}

Session::Callee Session::infer_callee(Caller& caller, MethodInstance* instance, bool must_be_callable,
                                      uint32_t vagueness) {
    CodeInstance* known = interpreter_.cached(instance, world_, must_be_callable);
    if (known != nullptr && (limiting_vagueness(known) <= vagueness || interpreter_.owner() != nullptr))
        return read_finished(caller, known);
    for (Frame* frame : frames_) {
        if (frame->instance != instance || frame->has_constant_arguments) continue;
        frame->must_be_callable = frame->must_be_callable || must_be_callable;
        return read_unfinished(caller, *frame);
    }
    CodeInfo* code = may_go_deeper(caller, vagueness) ? source_or_null(instance) : nullptr;
    return code != nullptr ? start_frame(caller, instance, code, {}, must_be_callable, vagueness) : Callee{};
}

Session::Callee Session::infer_with_constants(Caller& caller, MethodInstance* instance, CodeInfo* code,
                                              Lattices arguments, uint32_t vagueness) {
    if (CodeInstance* known = interpreter_.cached(constants_key(instance, arguments), world_)) {
        return read_finished(caller, known);
    }
    uint32_t repeats = 0;
    for (Frame* frame : frames_) {
        if (frame->instance != instance || !frame->has_constant_arguments) continue;
        if (std::equal(arguments.begin(), arguments.end(), frame->arguments.begin())) {
            return read_unfinished(caller, *frame);
        }
        ++repeats;
    }
    if (repeats >= kMaxConstantRecursion || !may_go_deeper(caller, vagueness)) return {};
    return start_frame(caller, instance, code, arguments, false, vagueness);
}

Session::Callee Session::start_frame(Caller& caller, MethodInstance* instance, CodeInfo* code, Lattices constants,
                                     bool callable, uint32_t vagueness) {
    check_stack();
    const ScannedArena::Mark mark = arena_.mark();
    Frame& frame = *new (arena_.allocate<Frame>(1)) Frame(instance, code, arena_);
    frame.arena_mark = mark;
    frame.index = frame.lowest_reached = static_cast<uint32_t>(frames_.size());
    frames_.push_back(&frame);
    frame.parent = caller.frame;
    frame.depth = caller.frame != nullptr ? caller.frame->depth + 1 : 0;
    frame.must_be_callable = callable;
    frame.vagueness = vagueness;
    frame.has_constant_arguments = !constants.empty();
    frame.code_instance = make_result(instance);
    if (instance->method != nullptr) frame.valid.min = std::min(instance->method->min_world, world_);
    frame.arguments.append(constants);
    if (constants.empty()) infer_argument_types(instance, code, frame.arguments);

    enter(frame);
    run(frame);
    type_boxes(frame);
    if (!settle(frame)) return read_unfinished(caller, frame);
    CodeInstance* result = frame.code_instance;
    finish_from(frame);
    return read_finished(caller, result);
}

// Runs the frames from `head` on to their fixed point. False if they turn out to be part of an earlier frame's cycle.
bool Session::settle(Frame& head) {
    for (bool ran = true; ran && head.lowest_reached == head.index;) {
        ran = false;
        for (size_t i = frames_.size(); i-- > head.index;) {
            Frame& member = *frames_[i];
            ran = ran || member.has_work;
            if (member.has_work) run(member);
            head.lowest_reached = std::min(head.lowest_reached, member.lowest_reached);
        }
    }
    return head.lowest_reached == head.index;
}

void Session::finish_from(Frame& head) {
    const std::span<Frame* const> members(frames_.begin() + head.index, frames_.end());
    for (Frame* frame : members) {
        CodeInstance* code = frame->code_instance;
        gc::store(code, code->return_type, frame->result.type());
        gc::store(code, code->return_detail, frame->result.encoded());
        code->effects = effects_of(*frame);
        if (members.size() == 1 && frame->result.constant() != nullptr &&
            guarantees(code->effects, effect::kRemovable)) {
            code->flags |= kConstantResult;
        }
    }
    for (size_t i = members.size(); i-- > 0;) interpreter_.finish(*members[i]);
    {
        const std::lock_guard lock(world_lock);
        WorldRange valid;
        for (const Frame* frame : members) valid.narrow(checked_worlds(*frame));
        for (Frame* frame : members) {
            CodeInstance* code = frame->code_instance;
            code->min_world = valid.min;
            code->max_world = valid.max;
            add_edges(*frame, code);
            if (frame->has_constant_arguments) {
                interpreter_.remember(constants_key(frame->instance, frame->arguments), code);
            } else {
                interpreter_.remember(code);
            }
        }
    }
    pop_frames(head.index);
}

void Session::pop_frames(size_t count) {
    while (frames_.size() > count) {
        arena_.release(frames_.back()->arena_mark);
        frames_.back()->~Frame();
        frames_.pop_back();
    }
}

// Other threads, and Julia code that inference ran, may have changed what the caller saw.
WorldRange Session::checked_worlds(const Caller& caller) const {
    WorldRange valid = caller.valid;
    if (latest_world() == latest_at_start_) return valid;
    for (Value edge : caller.edges) {
        auto* binding = as<Binding>(edge);
        valid.narrow(binding != nullptr ? resolve_binding(binding, world_).valid : worlds_of(as<CodeInstance>(edge)));
    }
    return valid;
}

void Session::add_edges(const Caller& caller, CodeInstance* code) const {
    if (code->max_world != kLastWorld) return;
    const auto is_added = [&](const List* dependents) {
        return dependents != nullptr && dependents->count > 0 && dependents->values().back() == code;
    };
    for (Value edge : caller.edges) {
        if (auto* binding = as<Binding>(edge)) {
            if (!is_added(unpacked(binding->dependents))) add_binding_edge(binding, code);
        } else if (auto* callee = static_cast<CodeInstance*>(edge); callee != code && !is_added(callee->dependents)) {
            add_code_edge(callee, code);
        }
    }
}

}  // namespace juliet
