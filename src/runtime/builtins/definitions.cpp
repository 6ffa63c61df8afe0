// The builtins to which top-level definitions are lowered.
#include <cstdio>

#include "runtime/builtins/arguments.h"
#include "runtime/code_info.h"
#include "runtime/method.h"

namespace juliet {
namespace {

TypeDeclaration declaration_from(Values arguments, std::string_view function) {
    return {expect<Module>(arguments[0], function), expect<Symbol>(arguments[1], function),
            expect<SimpleVector>(arguments[2], function), core.empty_vector};
}

// Null if no field has a flag.
String* field_flags_from(const SimpleVector* flags) {
    std::string bytes;
    for (Value flag : *flags) bytes.push_back(static_cast<char>(expect_int(flag, "_structtype")));
    return bytes.find_first_not_of('\0') == std::string::npos ? nullptr : make_string(bytes);
}

TypeName* name_of(Value wrapper) { return expect<DataType>(unwrap_union_all(wrapper), "type definition")->name; }

void warn_of_implicit_constructor(const Binding* binding, const Binding* owner) {
    const char* name = binding->name->c_str();
    const std::string source = describe(owner->module);
    std::fprintf(stderr,
                 "WARNING: Constructor for type \"%s\" was extended in `%s` without explicit qualification or import.\n"
                 "  Hint: write `%s.%s` or `import %s: %s` to extend it, or `function %s end` for a new function.\n",
                 name, binding->module->name->c_str(), source.c_str(), name, source.c_str(), name, name);
}

}  // namespace

Value builtins::DeclareConstant(TaskState*, Values arguments) {
    declare_constant(expect<Module>(arguments[0], "const"), expect<Symbol>(arguments[1], "const"), arguments[2]);
    return arguments[2];
}

Value builtins::DeclareVariable(TaskState*, Values arguments) {
    auto* module = expect<Module>(arguments[0], "global");
    auto* name = expect<Symbol>(arguments[1], "global");
    if (arguments.size() == 2 || arguments[2] == core.false_value) {
        declare_variable(module, name, nullptr);
    } else if (arguments[2] != core.true_value) {
        declare_variable(module, name, expect_type(arguments[2], "global"));
    } else {
        // What cannot be assigned is reported by the assignment, if that ever runs.
        const BindingKind kind = binding_kind(binding_of(module, name), kLastWorld);
        if (kind != BindingKind::Variable && kind != BindingKind::Constant && kind != BindingKind::Used &&
            kind != BindingKind::Imported) {
            declare_variable(module, name, core.any_type);
        }
    }
    return core.nothing;
}

Value builtins::DeclareFunction(TaskState*, Values arguments) {
    auto* module = expect<Module>(arguments[0], "function");
    auto* name = expect<Symbol>(arguments[1], "function");
    const std::lock_guard guard(world_lock);
    Binding* binding = binding_of(module, name);
    const BindingKind kind = binding_kind(binding, kLastWorld);
    const ResolvedBinding resolved = resolve_binding(binding, kLastWorld);
    const bool is_constant = resolved.kind == BindingKind::Constant;
    if (is_constant && (kind == BindingKind::Constant || kind == BindingKind::Imported)) return resolved.target;
    if (is_constant && is_type(resolved.target)) {
        const bool in_library = top_module(module) == module || module->parent == core.base_module;
        if (kind == BindingKind::Implicit && !in_library) warn_of_implicit_constructor(binding, resolved.owner);
        return resolved.target;
    }
    if (kind == BindingKind::Used) {
        throw_error("invalid method definition in " + std::string(module->name->view()) + ": function " +
                    describe(resolved.owner) + " must be explicitly imported to be extended");
    }
    if (kind == BindingKind::Imported && resolved.kind != BindingKind::Variable) {
        // Imported before its module has defined it: the first method, wherever it is, makes it there.
        module = resolved.owner->module;
        name = resolved.owner->name;
    } else if (kind == BindingKind::Variable || kind == BindingKind::Imported) {
        throw_error("cannot define function " + std::string(name->view()) + "; it already has a value");
    }
    Value function = make_function(module, name);
    declare_constant(module, name, function);
    return function;
}

Value builtins::DefineMethod(TaskState*, Values arguments) {
    MethodDefinition definition{expect<Module>(arguments[0], "method"), expect<SimpleVector>(arguments[1], "method"),
                                expect<SimpleVector>(arguments[2], "method"), expect<CodeInfo>(arguments[3], "method")};
    if (arguments.size() > 4 && arguments[4] != core.nothing) definition.generator = arguments[4];
    if (arguments.size() > 5) definition.keyword_names = expect<SimpleVector>(arguments[5], "method");
    return define_method(definition);
}

Value builtins::StructType(TaskState*, Values arguments) {
    TypeDeclaration declaration = declaration_from(arguments, "_structtype");
    declaration.field_names = expect<SimpleVector>(arguments[3], "_structtype");
    declaration.field_flags = field_flags_from(expect<SimpleVector>(arguments[4], "_structtype"));
    declaration.is_mutable = expect_bool(arguments[5], "_structtype");
    const int64_t uninitialized = declaration.field_names->length - expect_int(arguments[6], "_structtype");
    declaration.n_uninitialized = uninitialized > 0 ? static_cast<int32_t>(uninitialized) : 0;
    return declare_type(declaration);
}

Value builtins::AbstractType(TaskState*, Values arguments) {
    TypeDeclaration declaration = declaration_from(arguments, "_abstracttype");
    declaration.is_abstract = true;
    return declare_type(declaration);
}

Value builtins::PrimitiveType(TaskState*, Values arguments) {
    TypeDeclaration declaration = declaration_from(arguments, "_primitivetype");
    const std::string name(declaration.name->view());
    if (!is_int(arguments[3])) throw_error("invalid declaration of primitive type " + name);
    const auto bits = unbox<int64_t>(arguments[3]);
    if (bits < 8 || bits >= (1 << 23) || bits % 8 != 0) throw_error("invalid number of bits in primitive type " + name);
    declaration.primitive_bits = static_cast<int32_t>(bits);
    return declare_type(declaration);
}

Value builtins::SetSuper(TaskState*, Values arguments) {
    set_supertype(name_of(arguments[0])->wrapper, arguments[1]);
    return core.nothing;
}

Value builtins::DefineType(TaskState*, Values arguments) {
    const TypeName* name = name_of(arguments[0]);
    complete_type(name->wrapper, expect<SimpleVector>(arguments[1], "_define_type"));
    Binding* binding = binding_of(name->module, name->name);
    if (binding_kind(binding, kLastWorld) == BindingKind::Constant) {
        Value old = binding->newest->target;
        const auto* old_body = as<DataType>(unwrap_union_all(old));
        if (old_body != nullptr && old_body->name->wrapper == old && old_body->name->name == name->name &&
            old_body->name->module == name->module && equivalent_definitions(old, name->wrapper)) {
            return old;
        }
    }
    declare_constant(name->module, name->name, name->wrapper);
    return name->wrapper;
}

Value builtins::ClosureType(TaskState*, Values arguments) {
    auto* module = expect<Module>(arguments[0], "_closure_type");
    auto* name = expect<Symbol>(arguments[1], "_closure_type");
    auto* captures = expect<SimpleVector>(arguments[3], "_closure_type");
    const auto* boxed = expect<SimpleVector>(arguments[4], "_closure_type");
    if (boxed->size() != captures->size()) throw_argument_error("_closure_type: one Bool is needed for each capture");
    gc::Vector<Value> parameters;
    SimpleVector* types = allocate_svec(captures->size());
    for (size_t i = 0; i < captures->size(); ++i) {
        if (boxed->at(i) == core.true_value) {
            types->set(i, core.box_type);
        } else {
            parameters.push_back(
                make_type_var(expect<Symbol>(captures->at(i), "_closure_type"), core.bottom, core.any_type));
            types->set(i, parameters.back());
        }
    }
    Value wrapper = declare_type({module, name, make_svec(parameters), captures});
    gc::store(name_of(wrapper), name_of(wrapper)->singleton_name, expect<Symbol>(arguments[2], "_closure_type"));
    set_supertype(wrapper, core.function_type);
    complete_type(wrapper, types);
    declare_constant(module, name, wrapper);
    return wrapper;
}

}  // namespace juliet
