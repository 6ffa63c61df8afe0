// Linearization of variables: slots, boxes, captures and static parameters.
#include "frontend/lowering/linearizer.h"

namespace juliet::lowering {
namespace {

Symbol* slot_name(Symbol* name) {
    if (name == "#constructed#"_sym) return "#self#"_sym;
    return name->view().starts_with("#unused#") ? "#unused#"_sym : name;
}

}  // namespace

void Linearizer::enter_function() {
    // The captures of a global method are its first constants, which are filled in when it is defined.
    const Closure* closure = lambda_->closure;
    if (closure != nullptr && closure->is_global) {
        for (const Variable* captured : closure->captures) values_[captured] = code_.placeholder();
    }
    code_.location = {code_.constant(lambda_->file).index, static_cast<int32_t>(lambda_->line)};
    for (const Variable* argument : lambda_->arguments) slot_of(argument);
    for (const Variable* argument : lambda_->arguments) {
        if (!argument->is_boxed) continue;
        const Operand box =
            code_.call(BuiltinId::New, {code_.constant(core.box_type), CodeBuilder::slot(argument->index)});
        slots_.erase(argument);
        code_.emit(Op::Assign, slot_of(argument), {box});
    }
    enter_scope(&lambda_->scope);
}

// A scope that is entered again has new variables.
void Linearizer::enter_scope(const Scope* scope) {
    const bool may_repeat = loop_depth_ > 0 || (lambda_->has_labels && scope != &lambda_->scope);
    for (const Variable* variable : scope->variables) {
        if (variable->is_boxed) {
            code_.emit(Op::Assign, slot_of(variable), {code_.call(BuiltinId::New, {code_.constant(core.box_type)})});
        } else if (variable->may_be_read_unassigned && may_repeat) {
            code_.emit(Op::ClearSlot, slot_of(variable));
        }
    }
}

uint32_t Linearizer::slot_of(const Variable* variable) {
    const auto [entry, is_new] = slots_.try_emplace(variable, 0);
    if (is_new) {
        entry->second = code_.add_slot(slot_name(variable->name));
        is_reassigned_.push_back(variable->assignments > 1);
    }
    return entry->second;
}

// Those that a closure captures come before a method's own.
uint32_t Linearizer::static_parameter_index(const Variable* parameter) const {
    const Closure* closure = lambda_->closure;
    return parameter->owner == lambda_ ? closure->static_count + parameter->index : closure->positions.at(parameter);
}

Operand Linearizer::storage(const Variable* variable) {
    if (const auto found = spilled_.find(variable); found != spilled_.end())
        return code_.emit(Op::ReadSlot, found->second);
    if (const auto found = values_.find(variable); found != values_.end()) return found->second;
    if (variable->kind == VariableKind::StaticParameter)
        return code_.emit(Op::StaticParameter, static_parameter_index(variable));
    if (variable->owner == lambda_) {
        // A jump into a scope skips the making of its boxes.
        if (variable->is_boxed && lambda_->has_labels) return code_.emit(Op::ReadSlot, slot_of(variable));
        return CodeBuilder::slot(slot_of(variable));
    }
    const Closure* closure = lambda_->closure;
    const Operand self = CodeBuilder::slot(lambda_->callee_index);
    if (variable == closure->self) {
        // Other closures may have had to box the variable, but its one value is known here.
        return variable->is_boxed ? code_.call(BuiltinId::New, {code_.constant(core.box_type), self}) : self;
    }
    const uint32_t position = closure->positions.at(variable);
    return code_.call(BuiltinId::GetField, {self, code_.constant(box_int(position + 1))});
}

Operand Linearizer::read(const Node* node) {
    const Variable* variable = node->variable;
    if (lambda_->closure != nullptr && variable == lambda_->closure->self)
        return CodeBuilder::slot(lambda_->callee_index);
    if (!variable->is_boxed) {
        const bool is_safe = node->is_certain || variable->owner != lambda_;
        return is_safe ? storage(variable) : code_.emit(Op::ReadSlot, slot_of(variable));
    }
    const Operand box = storage(variable);
    const Operand field = code_.constant("contents"_sym);
    if (!node->is_certain) {
        // Reading a slot that nothing assigns throws the right error.
        const Label undefined = code_.new_label();
        const Label defined = code_.new_label();
        code_.jump_unless(code_.call(BuiltinId::IsDefined, {box, field}), undefined);
        code_.jump(defined);
        code_.place(undefined);
        is_reassigned_.push_back(false);
        code_.emit(Op::ReadSlot, code_.add_slot(variable->name));
        code_.place(defined);
    }
    const Operand contents = code_.call(BuiltinId::GetField, {box, field});
    return node->children.empty() ? contents : code_.call(BuiltinId::TypeAssert, {contents, value(node->child(0))});
}

void Linearizer::write(const Variable* variable, Operand value) {
    if (variable->is_boxed) {
        code_.call(BuiltinId::SetField, {storage(variable), code_.constant("contents"_sym), value});
    } else {
        code_.emit(Op::Assign, slot_of(variable), {value});
    }
}

Operand Linearizer::is_defined(const Node* target) {
    if (target->kind == Kind::Global) {
        const auto* binding = as<Binding>(target->value);
        return code_.call(BuiltinId::IsDefinedGlobal, {code_.constant(binding->module), code_.constant(binding->name)});
    }
    const Variable* variable = target->variable;
    if (variable->is_boxed)
        return code_.call(BuiltinId::IsDefined, {storage(variable), code_.constant("contents"_sym)});
    if (variable->kind == VariableKind::StaticParameter && !values_.contains(variable)) {
        return code_.emit(Op::IsStaticParameterDefined, static_parameter_index(variable));
    }
    if (variable->owner != lambda_) return code_.constant(core.true_value);
    return target->is_certain ? code_.constant(core.true_value) : code_.emit(Op::IsSlotDefined, slot_of(variable));
}

}  // namespace juliet::lowering
