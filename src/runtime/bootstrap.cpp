// The first types describe themselves, so they are made in stages: empty shells, then layouts (after which objects
// can be allocated), then names, and last the types of their fields.
#include "runtime/bootstrap.h"

#include <algorithm>

#include "runtime/ast.h"
#include "runtime/builtins.h"
#include "runtime/code_info.h"
#include "runtime/counters.h"
#include "runtime/method_table.h"
#include "runtime/task_object.h"
#include "runtime/types.h"
#include "support/fatal.h"
#include "support/hash.h"

namespace juliet {
namespace {

enum class Access : uint8_t {
    ReadOnly,   // compared by identity, and Julia code may not change it
    Writable,   // a mutable struct
    Immutable,  // compared by content
};

struct RuntimeType {
    DataType* CoreRoots::* member;
    const char* name;
    size_t size;
    Access access;
    int32_t n_uninitialized;
    const char* fields;  // "name:Type name ...", where the type is `Any` if it is left out
    LayoutKind kind = LayoutKind::Fields;
};

using enum Access;

constexpr RuntimeType kRuntimeTypes[] = {
    {&CoreRoots::layout_type, "Layout", sizeof(Layout), ReadOnly, 0, "", LayoutKind::Bytes},
    {&CoreRoots::string_type, "String", sizeof(String), ReadOnly, 0, "", LayoutKind::Bytes},
    {&CoreRoots::symbol_type, "Symbol", sizeof(Symbol), ReadOnly, 0, "length:Int64 hash:UInt64", LayoutKind::Bytes},
    {&CoreRoots::simple_vector_type, "SimpleVector", sizeof(SimpleVector), ReadOnly, 0, "", LayoutKind::References},
    {&CoreRoots::list_type, "List", sizeof(List), ReadOnly, 0, "items count:Int64"},
    {&CoreRoots::data_type_type, "DataType", sizeof(DataType), ReadOnly, 8,
     "layout name:TypeName super:DataType parameters:SimpleVector cached_types:SimpleVector instance hash:UInt32 "
     "flags:UInt32"},
    {&CoreRoots::type_name_type, "TypeName", sizeof(TypeName), ReadOnly, 12,
     "name:Symbol module:Module singletonname:Symbol names:SimpleVector wrapper instances field_flags methods "
     "constructors hash:UInt64 n_uninitialized:Int32 is_abstract:Bool is_mutable:Bool is_primitive:Bool "
     "may_inline:Bool"},
    {&CoreRoots::union_type, "Union", sizeof(UnionType), Immutable, 0, "a b"},
    {&CoreRoots::type_var_type, "TypeVar", sizeof(TypeVar), ReadOnly, 0, "name:Symbol lb ub"},
    {&CoreRoots::union_all_type, "UnionAll", sizeof(UnionAll), Immutable, 0, "var:TypeVar body"},
    {&CoreRoots::vararg_type, "TypeofVararg", sizeof(Vararg), Immutable, 2, "T N"},
    {&CoreRoots::bottom_type, "TypeofBottom", 0, Immutable, 0, ""},
    {&CoreRoots::nothing_type, "Nothing", 0, Immutable, 0, ""},
    {&CoreRoots::module_type, "Module", sizeof(Module), ReadOnly, 0,
     "name:Symbol parent:Module bindings usings users hash:UInt64 name_counter:Int64"},
    {&CoreRoots::binding_type, "Binding", sizeof(Binding), ReadOnly, 7,
     "value module:Module name:Symbol newest dependents is_exported:Bool is_public:Bool"},
    {&CoreRoots::binding_version_type, "BindingVersion", sizeof(BindingVersion), ReadOnly, 5,
     "target older min_world:UInt64 max_world:UInt64 kind:UInt8"},
    {&CoreRoots::method_type, "Method", sizeof(Method), ReadOnly, 7,
     "name:Symbol module:Module file:Symbol sig argument_names:SimpleVector keyword_names:SimpleVector "
     "source:CodeInfo generator specializations primary_world:UInt64 last_world:UInt64 line:Int32 nargs:Int32 "
     "isva:Bool"},
    {&CoreRoots::method_table_type, "MethodTable", sizeof(MethodTable), ReadOnly, 0,
     "methods method_filters watchers watcher_filters"},
    {&CoreRoots::method_instance_type, "MethodInstance", sizeof(MethodInstance), ReadOnly, 7,
     "def specTypes sparam_vals:SimpleVector source cache warmth:UInt32 flags:UInt32"},
    {&CoreRoots::code_instance_type, "CodeInstance", sizeof(CodeInstance), ReadOnly, 13,
     "def:MethodInstance next owner rettype return_detail inferred compiler_state dependents min_world:UInt64 "
     "max_world:UInt64 entry:UInt32 effects:UInt32 inlining_cost:UInt32 flags:UInt32"},
    {&CoreRoots::dispatch_entry_type, "DispatchEntry", sizeof(DispatchEntry), ReadOnly, 0,
     "types target min_world:UInt64 max_world:UInt64 hash:UInt64"},
    {&CoreRoots::code_info_type, "CodeInfo", sizeof(CodeInfo), ReadOnly, 5,
     "statements operands locations constants:SimpleVector slotnames:SimpleVector module:Module name:Symbol "
     "file:Symbol bytecode unspecialized:UInt64 line:Int32 nargs:UInt32 flags:UInt32"},
    {&CoreRoots::expr_type, "Expr", sizeof(Expr), Writable, 0, "head:Symbol args:AnyVector"},
    {&CoreRoots::quote_node_type, "QuoteNode", sizeof(QuoteNode), Immutable, 0, "value"},
    {&CoreRoots::line_number_type, "LineNumberNode", sizeof(LineNumberNode), Immutable, 0,
     "line:Int64 file:SymbolOrNothing"},
    {&CoreRoots::global_ref_type, "GlobalRef", sizeof(GlobalRef), Immutable, 0, "mod:Module name:Symbol"},
    {&CoreRoots::box_type, "Box", sizeof(Box), Writable, 1, "contents"},
    {&CoreRoots::weak_ref_type, "WeakRef", sizeof(Value), Writable, 0, "value", LayoutKind::Weak},
    {&CoreRoots::task_type, "Task", sizeof(Task), Writable, 0,
     "native:UInt64 code result storage initial_scope exceptions instance random_state next first_waiter last_waiter "
     "guard:UInt64 "
     "suspended_frame:UInt64 world:UInt64 tid:Int32 "
     "part:Int32 _state:UInt8 sticky:Bool _isexception:Bool pool:UInt8 is_started:Bool run_state:UInt8 "
     "is_on_stack:Bool is_listed:Bool",
     LayoutKind::Task},
};

struct FieldText {
    std::string_view name;
    std::string_view type;

    // 0 for a reference.
    [[nodiscard]] uint32_t bits_size() const {
        if (type == "Bool" || type == "UInt8") return 1;
        if (type.ends_with("Int32")) return 4;
        return type.ends_with("Int64") ? 8 : 0;
    }
};

std::vector<FieldText> split_fields(std::string_view text) {
    std::vector<FieldText> fields;
    while (!text.empty()) {
        const std::string_view word = text.substr(0, text.find(' '));
        text.remove_prefix(std::min(text.size(), word.size() + 1));
        const size_t colon = word.find(':');
        fields.push_back({word.substr(0, colon), colon == std::string_view::npos ? "Any" : word.substr(colon + 1)});
    }
    return fields;
}

Layout* layout_for(const RuntimeType& type) {
    const std::vector<FieldText> fields = split_fields(type.fields);
    const auto references = std::count_if(fields.begin(), fields.end(), [](auto field) { return !field.bits_size(); });
    Layout* layout = allocate_layout(type.kind, fields.size(), references);
    size_t offset = 0;
    size_t reference = 0;
    for (size_t i = 0; i < fields.size(); ++i) {
        const uint32_t bits = fields[i].bits_size();
        FieldLayout& field = layout->fields()[i];
        field.size = bits != 0 ? bits : sizeof(Value);
        field.kind = bits != 0 ? FieldKind::Inline : FieldKind::Reference;
        field.offset = align_up(offset, field.size);
        if (bits == 0) layout->pointer_offsets()[reference++] = field.offset;
        offset = field.offset + field.size;
    }
    if (!fields.empty() && align_up(offset, sizeof(Value)) != type.size) {
        fatal("the fields of %s do not match its C++ struct", type.name);
    }
    layout->size = type.size;
    layout->alignment = type.size == 0 ? 1 : sizeof(Value);
    return layout;
}

void give_name(DataType* type, std::string_view text) {
    auto* name = make<TypeName>();
    name->name = name->singleton_name = intern(text);
    name->module = core.core_module;
    name->field_names = core.empty_vector;
    name->wrapper = type;
    name->instances = make_hash_set();
    name->hash = hash_mix(core.core_module->hash, name->name->hash);
    type->name = name;
    type->super = core.any_type;
    type->parameters = core.empty_vector;
    type->cached_field_types = core.empty_vector;
    type->hash = static_cast<uint32_t>(name->hash) | 1;
}

void describe_fields(const RuntimeType& spec) {
    DataType* type = core.*spec.member;
    TypeName* name = type->name;
    const std::vector<FieldText> fields = split_fields(spec.fields);
    name->field_names = allocate_svec(fields.size());
    for (size_t i = 0; i < fields.size(); ++i) name->field_names->set(i, intern(fields[i].name));
    name->is_mutable = spec.access != Immutable;
    name->may_inline = spec.size == 0;
    name->n_uninitialized = spec.n_uninitialized;
    if (spec.access == ReadOnly) name->field_flags = make_string(std::string(fields.size(), kConstField));
    type->flags = kConcrete;
    if (spec.size == 0) type->instance = gc::allocate(0, type);
}

void make_first_types() {
    core.data_type_type = static_cast<DataType*>(gc::allocate(sizeof(DataType), nullptr));
    type_word(core.data_type_type) |= reinterpret_cast<uintptr_t>(core.data_type_type);
    core.any_type = make<DataType>();
    for (const RuntimeType& type : kRuntimeTypes) {
        if (core.*type.member == nullptr) core.*type.member = make<DataType>();
    }
    for (const RuntimeType& type : kRuntimeTypes) (core.*type.member)->layout = layout_for(type);

    core.empty_vector = allocate_svec(0);
    core.counters = make_string(std::string(sizeof(Counters), '\0'));
    counters().world = 1;
    counters().entry_slots = 1;
    core.symbols = make_hash_set();
    core.dispatch_cache = make_hash_set();
    core.named_roots = make_list();
    core.method_tables = make_list();
    core.abstract_methods = make_method_table();
    core.core_module = make_module("Core"_sym, nullptr);

    give_name(core.any_type, "Any");
    core.any_type->name->is_abstract = true;
    for (const RuntimeType& type : kRuntimeTypes) {
        give_name(core.*type.member, type.name);
        describe_fields(type);
    }
    core.bottom = core.bottom_type->instance;
    core.nothing = core.nothing_type->instance;
    core.nothing_type->flags |= kIsBits;
}

void bind(std::string_view name, Value value) { declare_constant(core.core_module, intern(name), value); }

TypeVar* variable(std::string_view name) { return make_type_var(intern(name), core.bottom, core.any_type); }

Value begin_type(std::string_view name, TypeDeclaration declaration, Value super) {
    declaration.module = core.core_module;
    declaration.name = intern(name);
    if (declaration.parameters == nullptr) declaration.parameters = core.empty_vector;
    if (declaration.field_names == nullptr) declaration.field_names = core.empty_vector;
    Value wrapper = declare_type(declaration);
    set_supertype(wrapper, super);
    bind(name, wrapper);
    return wrapper;
}

TypeName* name_of(Value wrapper) { return static_cast<DataType*>(unwrap_union_all(wrapper))->name; }

Value abstract_type(std::string_view name, Value super, std::initializer_list<Value> parameters = {}) {
    TypeDeclaration declaration{};
    declaration.parameters = make_svec(parameters);
    declaration.is_abstract = true;
    Value wrapper = begin_type(name, declaration, super);
    complete_type(wrapper, core.empty_vector);
    return wrapper;
}

Value primitive_wrapper(std::string_view name, Value super, int32_t bits, std::initializer_list<Value> parameters) {
    TypeDeclaration declaration{};
    declaration.parameters = make_svec(parameters);
    declaration.primitive_bits = bits;
    Value wrapper = begin_type(name, declaration, super);
    complete_type(wrapper, core.empty_vector);
    return wrapper;
}

DataType* primitive_type(std::string_view name, Value super, int32_t bits) {
    return static_cast<DataType*>(primitive_wrapper(name, super, bits, {}));
}

Value begin_struct(std::string_view name, Value super, std::initializer_list<Value> parameters,
                   std::initializer_list<Value> field_names, Access access) {
    TypeDeclaration declaration{};
    declaration.parameters = make_svec(parameters);
    declaration.field_names = make_svec(field_names);
    declaration.is_mutable = access != Immutable;
    if (access == ReadOnly) declaration.field_flags = make_string(std::string(field_names.size(), kConstField));
    return begin_type(name, declaration, super);
}

DataType* instance_of(Value wrapper, std::initializer_list<Value> parameters) {
    return static_cast<DataType*>(apply_type(wrapper, parameters));
}

void make_type_and_tuple() {
    Value type = abstract_type("Type", core.any_type, {variable("T")});
    core.type_name = name_of(type);
    for (DataType* kind : {core.data_type_type, core.union_type, core.union_all_type}) {
        kind->super = static_cast<DataType*>(unwrap_union_all(type));
    }
    core.bottom_type->super = type_type_of(core.bottom);

    TypeName* tuple = name_of(declare_type({core.core_module, "Tuple"_sym, core.empty_vector, nullptr}));
    tuple->field_names = nullptr;
    tuple->instances = make_hash_set();
    tuple->may_inline = true;
    core.tuple_name = tuple;
    const Value any_length[] = {make_vararg(core.any_type, nullptr)};
    tuple->wrapper = core.any_tuple_type = static_cast<DataType*>(make_tuple_type(any_length));
    core.empty_tuple_type = static_cast<DataType*>(make_tuple_type({}));
    core.empty_tuple = core.empty_tuple_type->instance;
    bind("Tuple", core.any_tuple_type);
    bind("Vararg", make_vararg(nullptr, nullptr));

    TypeVar* elements = make_type_var("T"_sym, core.bottom, core.any_tuple_type);
    Value named_tuple = begin_struct("NamedTuple", core.any_type, {variable("names"), elements}, {}, Immutable);
    core.named_tuple_name = name_of(named_tuple);
    core.named_tuple_name->field_names = nullptr;
    complete_type(named_tuple, core.empty_vector);
}

Value box_unshared(DataType* type, int64_t bits) {
    Value boxed = gc::allocate(sizeof(bits), type);
    *bytes_at<int64_t>(boxed) = bits;
    return boxed;
}

void make_scalar_types() {
    Value real = abstract_type("Real", abstract_type("Number", core.any_type));
    Value floating = abstract_type("AbstractFloat", real);
    Value integer = abstract_type("Integer", real);
    Value with_sign = abstract_type("Signed", integer);
    Value without_sign = abstract_type("Unsigned", integer);
    core.bool_type = primitive_type("Bool", integer, 8);
    core.int8_type = primitive_type("Int8", with_sign, 8);
    core.int16_type = primitive_type("Int16", with_sign, 16);
    core.int32_type = primitive_type("Int32", with_sign, 32);
    core.int64_type = primitive_type("Int64", with_sign, 64);
    core.int128_type = primitive_type("Int128", with_sign, 128);
    core.uint8_type = primitive_type("UInt8", without_sign, 8);
    core.uint16_type = primitive_type("UInt16", without_sign, 16);
    core.uint32_type = primitive_type("UInt32", without_sign, 32);
    core.uint64_type = primitive_type("UInt64", without_sign, 64);
    core.uint128_type = primitive_type("UInt128", without_sign, 128);
    core.float16_type = primitive_type("Float16", floating, 16);
    core.float32_type = primitive_type("Float32", floating, 32);
    core.float64_type = primitive_type("Float64", floating, 64);
    core.char_type = primitive_type("Char", abstract_type("AbstractChar", core.any_type), 32);
    core.string_type->super = static_cast<DataType*>(abstract_type("AbstractString", core.any_type));
    bind("Int", core.int64_type);
    bind("UInt", core.uint64_type);

    core.false_value = box_unshared(core.bool_type, 0);
    core.true_value = box_unshared(core.bool_type, 1);
    core.small_integers = allocate_svec(kSmallIntegerCount);
    for (size_t i = 0; i < kSmallIntegerCount; ++i) {
        core.small_integers->set(i, box_unshared(core.int64_type, kFirstSmallInteger + static_cast<int64_t>(i)));
    }
}

void make_array_types() {
    TypeVar* element = variable("T");
    TypeVar* rank = variable("N");
    Value ref = abstract_type("Ref", core.any_type, {element});
    core.ref_name = name_of(ref);
    element = variable("T");
    Value pointer = primitive_wrapper("Ptr", instance_of(ref, {element}), 64, {element});
    core.pointer_name = name_of(pointer);
    core.void_pointer_type = instance_of(pointer, {core.nothing_type});
    core.byte_pointer_type = instance_of(pointer, {core.uint8_type});

    Value abstract_array = abstract_type("AbstractArray", core.any_type, {variable("T"), rank});
    element = variable("T");
    rank = variable("N");
    Value dense = abstract_type("DenseArray", instance_of(abstract_array, {element, rank}), {element, rank});

    Value address_space = primitive_wrapper("AddrSpace", core.any_type, 8, {variable("Backend")});
    Value cpu = box(instance_of(address_space, {core.core_module}), uint8_t{0});
    bind("CPU", cpu);

    element = variable("T");
    Value memory =
        begin_struct("GenericMemory", instance_of(dense, {element, box_int(1)}),
                     {variable("kind"), element, variable("addrspace")}, {"length"_sym, "ptr"_sym}, ReadOnly);
    core.memory_name = name_of(memory);
    complete_type(memory, make_svec({core.int64_type, core.void_pointer_type}));

    TypeVar* kind = variable("kind");
    TypeVar* space = variable("addrspace");
    element = variable("T");
    Value memory_ref = begin_struct("GenericMemoryRef", instance_of(ref, {element}), {kind, element, space},
                                    {"ptr_or_offset"_sym, "mem"_sym}, Immutable);
    core.memory_ref_name = name_of(memory_ref);
    complete_type(memory_ref, make_svec({core.void_pointer_type, instance_of(memory, {kind, element, space})}));

    const auto on_cpu = [cpu](Value wrapper, Value of) { return instance_of(wrapper, {"not_atomic"_sym, of, cpu}); };
    element = variable("T");
    bind("Memory", make_union_all(element, on_cpu(memory, element)));
    bind("MemoryRef", make_union_all(element, on_cpu(memory_ref, element)));

    element = variable("T");
    rank = variable("N");
    Value array =
        begin_struct("Array", instance_of(dense, {element, rank}), {element, rank}, {"ref"_sym, "size"_sym}, Writable);
    core.array_name = name_of(array);
    const Value dimensions[] = {make_vararg(core.int64_type, rank)};
    complete_type(array, make_svec({on_cpu(memory_ref, element), make_tuple_type(dimensions)}));
    core.any_memory_type = on_cpu(memory, core.any_type);
    core.any_vector_type = instance_of(array, {core.any_type, box_int(1)});
}

Value type_named(std::string_view name) {
    if (name == "AnyVector") return core.any_vector_type;
    if (name == "SymbolOrNothing") return make_union(core.nothing_type, core.symbol_type);
    return core_global(intern(name));
}

void set_field_types(const RuntimeType& spec) {
    const std::vector<FieldText> fields = split_fields(spec.fields);
    SimpleVector* types = allocate_svec(fields.size());
    for (size_t i = 0; i < fields.size(); ++i) types->set(i, type_named(fields[i].type));
    (core.*spec.member)->cached_field_types = types;
}

void make_builtins() {
    core.function_type = static_cast<DataType*>(abstract_type("Function", core.any_type));
    core.builtin_type = static_cast<DataType*>(abstract_type("Builtin", core.function_type));
    Module* intrinsics = make_module("Intrinsics"_sym, core.core_module);
    bind("Intrinsics", intrinsics);
    core.builtins = allocate_svec(kBuiltinCount);
    for (size_t i = 0; i < kBuiltinCount; ++i) {
        Module* home = is_intrinsic(static_cast<BuiltinId>(i)) ? intrinsics : core.core_module;
        Symbol* name = intern(kBuiltins[i].name);
        Value function = make_function(home, name);
        type_of(function)->super = core.builtin_type;
        type_of(function)->name->n_uninitialized = static_cast<int32_t>(i);
        core.builtins->set(i, function);
        declare_constant(home, name, function);
        if (home == intrinsics) export_name(home, name);
    }
    use_module(core.core_module, intrinsics);
}

}  // namespace

// This allocates far less than starts a collection, which could not yet read the objects.
void bootstrap_core() {
    make_first_types();
    bind("Any", core.any_type);
    bind("nothing", core.nothing);
    for (const RuntimeType& type : kRuntimeTypes) bind(type.name, core.*type.member);
    make_type_and_tuple();
    make_scalar_types();
    make_array_types();
    for (const RuntimeType& type : kRuntimeTypes) set_field_types(type);
    make_builtins();
    core.main_module = make_module("Main"_sym, nullptr);
    bind("Main", core.main_module);
    export_name(core.core_module, "Main"_sym);
    gc::add_roots(reinterpret_cast<Value*>(&core), sizeof(core) / sizeof(Value));
}

}  // namespace juliet
