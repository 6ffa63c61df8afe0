// Builtins that make and compare values.
#include "runtime/ast.h"
#include "runtime/builtins/arguments.h"

namespace juliet {
namespace {

Value construct(Value type, Values fields, std::string_view function) {
    auto* data = expect<DataType>(type, function);
    if (!data->has(kConcrete) || data->layout == nullptr || data->name->is_primitive ||
        data->layout->kind == LayoutKind::Bytes || data->layout->kind == LayoutKind::References ||
        data->layout->kind == LayoutKind::Memory || is_kind(data)) {
        throw_type_error(function, "", core.data_type_type, type);
    }
    const SimpleVector* types = field_types(data);
    if (fields.size() > types->size()) {
        throw_argument_error("new: too many arguments (expected " + std::to_string(types->size()) + ")");
    }
    if (data->instance == nullptr && fields.size() + data->name->n_uninitialized < types->size()) {
        throw_argument_error("new: too few arguments (expected " +
                             std::to_string(types->size() - data->name->n_uninitialized) + ")");
    }
    for (size_t i = 0; i < fields.size(); ++i) expect_instance(fields[i], types->at(i), "new");
    return make_struct(data, fields);
}

int64_t size_of_type(Value type) {
    if (is<UnionType>(type)) {
        const Storage storage = storage_of(type);
        if (storage.kind == FieldKind::Union) return storage.size;
    }
    if (type == core.bottom)
        throw_error("The empty type does not have a definite size since it does not have instances.");
    const auto* data = as<DataType>(unwrap_union_all(type));
    if (data == nullptr) throw_error("Argument is an abstract type and does not have a definite size.");
    const std::string name(data->name->name->view());
    if (data->name->is_abstract) throw_error("Abstract type " + name + " does not have a definite size.");
    if (data->layout == nullptr)
        throw_error("Argument is an incomplete " + name + " type and does not have a definite size.");
    const LayoutKind kind = data->layout->kind;
    if (kind == LayoutKind::Bytes || kind == LayoutKind::References || kind == LayoutKind::Memory) {
        throw_error("Type " + name + " does not have a definite size.");
    }
    return data->layout->size;
}

}  // namespace

Value builtins::Egal(TaskState*, Values arguments) { return box_bool(egal(arguments[0], arguments[1])); }

Value builtins::TypeOf(TaskState*, Values arguments) { return type_of(arguments[0]); }

Value builtins::SizeOf(TaskState*, Values arguments) {
    Value value = arguments[0];
    if (is_type(value)) return box_int(size_of_type(value));
    const Layout* layout = layout_of(value);
    switch (layout->kind) {
        case LayoutKind::Bytes: return box_int(unbox<int64_t>(value));
        case LayoutKind::References: return box_int((1 + unbox<int64_t>(value)) * int64_t{sizeof(Value)});
        case LayoutKind::Memory:
            return box_int(unbox<int64_t>(value) * (layout->size + (layout->element_kind == FieldKind::Union ? 1 : 0)));
        default: return box_int(layout->size);
    }
}

Value builtins::IfElse(TaskState*, Values arguments) { return arguments[expect_bool(arguments[0], "ifelse") ? 1 : 2]; }

Value builtins::Tuple(TaskState*, Values arguments) { return make_tuple(arguments); }

Value builtins::Svec(TaskState*, Values arguments) { return make_svec(arguments); }

Value builtins::SvecLength(TaskState*, Values arguments) {
    return box_int(expect<SimpleVector>(arguments[0], "_svec_len")->length);
}

Value builtins::SvecRef(TaskState*, Values arguments) {
    auto* vector = expect<SimpleVector>(arguments[0], "_svec_ref");
    const int64_t index = expect_int(arguments[1], "_svec_ref");
    if (index < 1 || index > vector->length) throw_bounds_error(vector, arguments[1]);
    if (vector->at(index - 1) == nullptr) throw_undefined_reference();
    return vector->at(index - 1);
}

Value builtins::New(TaskState*, Values arguments) { return construct(arguments[0], arguments.subspan(1), "new"); }

Value builtins::SplatNew(TaskState*, Values arguments) {
    if (!is_tuple(arguments[1])) throw_type_error("new", "", core.any_tuple_type, arguments[1]);
    gc::Vector<Value> fields(field_count(arguments[1]));
    for (size_t i = 0; i < fields.size(); ++i) fields[i] = get_field(arguments[1], i);
    return construct(arguments[0], fields, "new");
}

Value builtins::StringNew(TaskState*, Values arguments) {
    const int64_t length = expect_int(arguments[0], "_string_new");
    if (length < 0) throw_argument_error("invalid String size: the length is negative");
    return allocate_string(static_cast<size_t>(length));
}

Value builtins::StringPointer(TaskState*, Values arguments) {
    return box(core.byte_pointer_type, expect<String>(arguments[0], "_string_pointer")->data());
}

Value builtins::Address(TaskState*, Values arguments) { return box(core.void_pointer_type, arguments[0]); }

Value builtins::ObjectAt(TaskState*, Values arguments) {
    if (type_of(arguments[0])->name != core.pointer_name) {
        throw_type_error("_object_at", "", core.pointer_name->wrapper, arguments[0]);
    }
    return unbox<Value>(arguments[0]);
}

Value builtins::ObjectId(TaskState*, Values arguments) { return box(core.uint64_type, object_id(arguments[0])); }

Value builtins::NewExpr(TaskState*, Values arguments) {
    return make_expr(expect<Symbol>(arguments[0], "Expr"), arguments.subspan(1));
}

Value builtins::CopyAst(TaskState*, Values arguments) { return copy_ast(arguments[0]); }

Value builtins::DoNotDelete(TaskState*, Values) { return core.nothing; }

Value builtins::KeepAlive(TaskState*, Values) { return core.nothing; }

Value builtins::CompilerBarrier(TaskState*, Values arguments) {
    const Symbol* setting = expect<Symbol>(arguments[0], "compilerbarrier");
    if (setting != "type"_sym && setting != "const"_sym && setting != "conditional"_sym) {
        throw_error("The first argument to `compilerbarrier` must be one of `:type`, `:const` or `:conditional`.");
    }
    return arguments[1];
}

}  // namespace juliet
