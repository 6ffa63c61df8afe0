// Linearization of `try`, `finally` and `GC.@preserve`, and of the jumps that leave them.
#include "frontend/lowering/linearizer.h"

namespace juliet::lowering {
namespace {

bool ends_with_label(const Node* node) {
    while ((node->kind == Kind::Block || node->kind == Kind::Scope) && !node->children.empty())
        node = node->children.back();
    return node->kind == Kind::Label;
}

}  // namespace

void Linearizer::find_labels(const Node* node, const Node* region, const Node* owner) {
    check_stack();
    const size_t earlier = labels_.size();
    if (node->kind == Kind::Read) {
        const auto bound = labels_before_.find(node->variable);
        if (bound != labels_before_.end() && bound->second != earlier && !spilled_.contains(node->variable)) {
            spilled_[node->variable] = scratch_slot();
        }
        return;
    }
    if (node->kind == Kind::Label &&
        !labels_.try_emplace(node->value, NamedLabel{code_.new_label(), region, owner}).second) {
        throw_syntax_error("label " + quoted_source(node->value) + " defined multiple times");
    }
    const bool is_try = node->kind == Kind::TryCatch || node->kind == Kind::TryFinally;
    const bool encloses = node->kind == Kind::Loop && node->value != nullptr;
    for (size_t i = 0; i < node->children.size(); ++i) {
        const bool is_region = encloses || (is_try && i < 2);
        find_labels(node->child(i), is_region ? node->child(i) : region, is_region ? node : owner);
    }
    if (node->kind == Kind::Bind) labels_before_[node->variable] = labels_.size();
    if (labels_.size() == earlier) return;
    holds_label_.insert(node);
    if (node->kind != Kind::Preserve) return;
    for (const Node* kept : node->children.subspan(1)) preserved_[kept] = spill(code_.nothing());
}

uint32_t Linearizer::spill(Operand operand) {
    const uint32_t slot = scratch_slot();
    code_.emit(Op::Assign, slot, {operand});
    return slot;
}

// Compiles the body of a region that needs no cleanup code of its own, and leaves it at the end.
void Linearizer::in_region(Region region, Destination destination) {
    const Node* body = region.body;
    regions_.push_back(std::move(region));
    compile(body, destination);
    const Region& left = regions_.back();
    if (left.type == Region::Handler) code_.emit(Op::PopExceptions, 0, left.operands);
    if (left.type == Region::Preserve) code_.call(BuiltinId::KeepAlive, left.operands);
    regions_.pop_back();
}

void Linearizer::depart(Departure departure) {
    if (!code_.is_reachable()) return;
    size_t inside = regions_.size();
    const Region* outermost_handler = nullptr;
    for (; inside > departure.depth && regions_[inside - 1].type != Region::Finally; --inside) {
        const Region& region = regions_[inside - 1];
        if (region.type == Region::Handler) outermost_handler = &region;
        if (region.type == Region::Preserve) code_.call(BuiltinId::KeepAlive, region.operands);
    }
    if (outermost_handler != nullptr) code_.emit(Op::PopExceptions, 0, outermost_handler->operands);
    if (inside > departure.depth) {
        Region& region = regions_[inside - 1];
        size_t index = 0;
        while (index < region.departures.size() && region.departures[index].label != departure.label) ++index;
        if (index == region.departures.size()) region.departures.push_back(departure);
        if (departure.label == Label::None) code_.emit(Op::Assign, region.result, {departure.result});
        code_.emit(Op::Assign, region.state, {code_.constant(box_int(static_cast<int64_t>(index) + 1))});
        return code_.jump(region.cleanup);
    }
    if (departure.label != Label::None) return code_.jump(departure.label);
    code_.emit(Op::Return, 0, {departure.result});
}

void Linearizer::jump_to_label(const Node* node) {
    const auto found = labels_.find(node->value);
    if (found == labels_.end())
        throw_syntax_error("label " + quoted_source(node->value) + " referenced but not defined");
    const NamedLabel& target = found->second;
    size_t depth = regions_.size();
    const Node* left = nullptr;
    for (; depth > 0 && regions_[depth - 1].body != target.region; left = regions_[--depth].body) {
        const Region& region = regions_[depth - 1];
        // Only the `catch` and `else` parts of a `try` with a `finally` may be left this way.
        if (region.type == Region::Finally && (region.body->kind != Kind::TryCatch || left == region.body->child(0))) {
            throw_syntax_error("goto from a try/finally block is not permitted");
        }
    }
    if (depth == 0 && target.region != nullptr) {
        const Kind kind = target.owner->kind;
        if (kind == Kind::TryCatch && target.region == target.owner->child(1)) {
            throw_syntax_error("Attempt to jump into catch block");
        }
        if ((kind != Kind::TryCatch && kind != Kind::TryFinally) || ends_with_label(target.region)) {
            throw_syntax_error("misplaced label");
        }
        throw_syntax_error("cannot goto label " + quoted_source(node->value) + " inside try/catch block");
    }
    depart({depth, target.label, {}});
}

void Linearizer::try_catch(const Node* node, Destination destination) {
    const Label handler = code_.new_label();
    const Label end = code_.new_label();
    const Label outer = code_.handler;
    const bool has_else = node->children.size() == 3;
    const Operand depth = code_.emit(Op::ExceptionDepth);
    code_.handler = handler;
    in_region({Region::Plain, node->child(0)}, has_else ? kDiscard : destination);
    code_.handler = outer;
    if (has_else) compile(node->child(2), destination);
    code_.jump(end);
    code_.place(handler);
    in_region({Region::Handler, node->child(1), {depth}}, destination);
    code_.place(end);
}

void Linearizer::try_finally(const Node* node, Destination destination) {
    const Label handler = code_.new_label();
    const Label outer = code_.handler;
    const Operand depth = code_.emit(Op::ExceptionDepth);
    const auto number = [&](int64_t state) { return code_.constant(box_int(state)); };
    const uint32_t result = scratch_slot();
    const bool has_result = destination.use != Destination::Discard;

    regions_.push_back({Region::Finally, node->child(0), {}, code_.new_label(), scratch_slot(), scratch_slot()});
    code_.handler = handler;
    compile(node->child(0), has_result ? Destination{Destination::Store, result} : kDiscard);
    code_.handler = outer;
    const Region region = std::move(regions_.back());
    regions_.pop_back();
    const bool falls_through = code_.is_reachable();
    code_.emit(Op::Assign, region.state, {number(0)});
    code_.jump(region.cleanup);
    code_.place(handler);
    code_.emit(Op::Assign, region.state, {number(-1)});

    // A jump out of the cleanup abandons the exception, if there is one.
    code_.place(region.cleanup);
    regions_.push_back({Region::Handler, node->child(1), {depth}});
    compile(node->child(1), kDiscard);
    regions_.pop_back();

    const auto unless_state = [&](int64_t state) {
        const Label next = code_.new_label();
        code_.jump_unless(code_.call(BuiltinId::Egal, {CodeBuilder::slot(region.state), number(state)}), next);
        return next;
    };
    for (size_t i = 0; i < region.departures.size(); ++i) {
        const Label next = unless_state(static_cast<int64_t>(i) + 1);
        Departure departure = region.departures[i];
        if (departure.label == Label::None) departure.result = code_.emit(Op::ReadSlot, region.result);
        depart(departure);
        code_.place(next);
    }
    const Label end = falls_through ? unless_state(-1) : code_.new_label();
    code_.emit(Op::Return, 0, {code_.call(BuiltinId::Rethrow, Operands())});
    code_.place(end);
    if (has_result) deliver(code_.emit(Op::ReadSlot, result), destination);
}

void Linearizer::preserve(const Node* node, Destination destination) {
    Region region{Region::Preserve, node->child(0)};
    for (const Node* kept : node->children.subspan(1)) {
        region.operands.push_back(value(kept));
        if (!holds_label_.contains(node)) continue;
        code_.emit(Op::Assign, preserved_.at(kept), {region.operands.back()});
        region.operands.back() = CodeBuilder::slot(preserved_.at(kept));
    }
    in_region(std::move(region), destination);
}

}  // namespace juliet::lowering
