// Builtins that read and write fields and global variables.
// Every access to an atomic field holds one of a few spin locks, and so is sequentially consistent at any size.
#include <thread>

#include "runtime/atomic_word.h"
#include "runtime/builtins/arguments.h"
#include "runtime/method.h"
#include "runtime/object.h"

namespace juliet {
namespace {

// The lock of an atomic field. Nothing allocates or polls while it is held, so waiting cannot hold up a collection.
class FieldLock {
public:
    explicit FieldLock(Value object) : flag_(flags[(reinterpret_cast<uintptr_t>(object) >> 4) % kCount].held) {
        while (flag_.exchange(true, std::memory_order_acquire)) {
            while (flag_.load(std::memory_order_relaxed)) std::this_thread::yield();
        }
    }
    ~FieldLock() { flag_.store(false, std::memory_order_seq_cst); }
    FieldLock(const FieldLock&) = delete;
    FieldLock& operator=(const FieldLock&) = delete;

private:
    static constexpr size_t kCount = 61;
    struct alignas(64) Flag {
        std::atomic<bool> held;
    };
    static inline Flag flags[kCount];
    std::atomic<bool>& flag_;
};

class Field {
public:
    Field(Value object, Value key, std::string_view function) : object_(object), type_(type_of(object)) {
        if (is_int(key)) {
            index_ = unbox<size_t>(key) - 1;
            if (index_ >= field_count(object)) throw_bounds_error(object, key);
            return;
        }
        auto* name = expect<Symbol>(key, function);
        const int64_t index = field_index(type_, name);
        if (index < 0) throw_field_error(type_, name);
        index_ = static_cast<size_t>(index);
    }

    [[nodiscard]] bool has(FieldFlag flag) const {
        const String* flags = type_->name->field_flags;
        return flags != nullptr && index_ < flags->view().size() && (flags->data()[index_] & flag) != 0;
    }

    [[nodiscard]] Value declared_type() const { return field_types(type_)->at(index_); }

    void check_writable(std::string_view function) const {
        if (type_->name->is_mutable && !has(kConstField)) return;
        const std::string name(type_->name->name->view());
        if (!type_->name->is_mutable) {
            throw_error(std::string(function) + ": immutable struct of type " + name + " cannot be changed");
        }
        throw_error(std::string(function) + ": const field ." +
                    static_cast<Symbol*>(field_names(type_)->at(index_))->c_str() + " of type " + name +
                    " cannot be changed");
    }

    // Null if undefined. An atomic field is copied out under its lock, and boxed afterwards.
    [[nodiscard]] Value load() const {
        if (!has(kAtomicField) || layout().kind == FieldKind::Reference) return get_field(object_, index_);
        if (is_atomic_word(type_, index_)) {
            const uint64_t word = juliet_replace_word(address(), 0, 0, layout().size);
            return box_bits(static_cast<DataType*>(declared_type()), &word);
        }
        Value copy = gc::allocate(type_->layout->size, type_);
        {
            const FieldLock lock(object_);
            std::memcpy(bytes_at(copy, layout().offset), bytes_at(object_, layout().offset), layout().size);
        }
        return get_field(copy, index_);
    }

    [[nodiscard]] Value load_defined() const {
        Value value = load();
        if (value == nullptr) throw_undefined_reference();
        return value;
    }

    void store(Value value) const {
        if (!has(kAtomicField)) return set_field(object_, index_, value);
        if (is_atomic_word(type_, index_)) {
            juliet_exchange_word(address(), word_of(value), layout().size);
            return barrier(value);
        }
        const FieldLock lock(object_);
        set_field(object_, index_, value);
    }

    // Stores `value` if the field still holds `seen`, which `load` returned.
    [[nodiscard]] bool store_if_unchanged(Value seen, Value value) const {
        if (is_atomic_word(type_, index_)) {
            const uint64_t expected = word_of(seen);
            if (juliet_replace_word(address(), expected, word_of(value), layout().size) != expected) return false;
            barrier(value);
            return true;
        }
        const FieldLock lock(object_);
        if (!holds(seen)) return false;
        set_field(object_, index_, value);
        return true;
    }

private:
    [[nodiscard]] const FieldLayout& layout() const { return type_->layout->fields()[index_]; }

    [[nodiscard]] void* address() const { return bytes_at(object_, layout().offset); }

    [[nodiscard]] uint64_t word_of(Value value) const {
        if (layout().kind == FieldKind::Reference) return reinterpret_cast<uintptr_t>(value);
        uint64_t word = 0;
        std::memcpy(&word, value, layout().size);
        return word;
    }

    void barrier(Value stored) const {
        if (layout().kind == FieldKind::Reference) gc::write_barrier(object_, address(), stored);
    }

    [[nodiscard]] bool holds(Value seen) const {
        const char* bytes = bytes_at(object_, layout().offset);
        if (layout().kind == FieldKind::Reference) return *reinterpret_cast<const Value*>(bytes) == seen;
        if (seen == nullptr) return !is_field_defined(object_, index_);
        if (layout().kind == FieldKind::Union &&
            union_member_index(declared_type(), type_of(seen)) != static_cast<uint8_t>(bytes[layout().size - 1])) {
            return false;
        }
        return std::memcmp(bytes, bytes_at(seen), layout_of(seen)->size) == 0;
    }

    Value object_;
    DataType* type_;
    size_t index_;
};

enum class Use : uint8_t { Load, Store, Both };

[[noreturn]] void throw_violation(const std::string& message) {
    throw_core("ConcurrencyViolationError"_sym, {make_string(message)});
}

bool is_atomic_order(Value order, Use use, std::string_view function) {
    const Symbol* name = expect<Symbol>(order, function);
    if (name == "not_atomic"_sym) return false;
    const bool valid = name == "monotonic"_sym || name == "sequentially_consistent"_sym ||
                       (name == "unordered"_sym && use != Use::Both) || (name == "acquire"_sym && use != Use::Store) ||
                       (name == "release"_sym && use != Use::Load) ||
                       (name == "acquire_release"_sym && use == Use::Both);
    if (!valid) throw_violation("invalid atomic ordering");
    return true;
}

// The field that the first two arguments name, checked against the ordering at `order_at`, if there is one.
Field writable_field(Values arguments, size_t order_at, Use use, std::string_view function) {
    if (is<Module>(arguments[0])) throw_error("cannot assign variables in other modules");
    if (!type_of(arguments[0])->name->is_mutable) {
        throw_error(std::string(function) + ": immutable struct of type " + type_of(arguments[0])->name->name->c_str() +
                    " cannot be changed");
    }
    const Field field(arguments[0], arguments[1], function);
    field.check_writable(function);
    const bool atomic = order_at < arguments.size() && is_atomic_order(arguments[order_at], use, function);
    if (atomic != field.has(kAtomicField)) {
        throw_violation(std::string(function) + (atomic ? ": non-atomic field cannot be written atomically"
                                                        : ": atomic field cannot be written non-atomically"));
    }
    return field;
}

Value make_typed(Value type, std::initializer_list<Value> fields) {
    return make_struct(static_cast<DataType*>(type), fields);
}

Binding* named_binding(Values arguments, std::string_view function) {
    return binding_of(expect<Module>(arguments[0], function), expect<Symbol>(arguments[1], function));
}

}  // namespace

Value builtins::GetField(TaskState* task, Values arguments) {
    if (is<Module>(arguments[0]) && !is_int(arguments[1])) return GetGlobal(task, arguments.first(2));
    const Field field(arguments[0], arguments[1], "getfield");
    if (arguments.size() > 2 && (arguments.size() == 4 || type_of(arguments[2]) != core.bool_type)) {
        if (arguments.size() == 4) expect_bool(arguments[3], "getfield");
        const bool atomic = is_atomic_order(arguments[2], Use::Load, "getfield");
        if (atomic != field.has(kAtomicField)) {
            throw_violation(atomic ? "getfield: non-atomic field cannot be accessed atomically"
                                   : "getfield: atomic field cannot be accessed non-atomically");
        }
    }
    return field.load_defined();
}

Value builtins::SetField(TaskState*, Values arguments) {
    const Field field = writable_field(arguments, 3, Use::Store, "setfield!");
    expect_instance(arguments[2], field.declared_type(), "setfield!");
    field.store(arguments[2]);
    return arguments[2];
}

Value builtins::SwapField(TaskState*, Values arguments) {
    const Field field = writable_field(arguments, 3, Use::Both, "swapfield!");
    expect_instance(arguments[2], field.declared_type(), "swapfield!");
    while (true) {
        Value old = field.load_defined();
        if (field.store_if_unchanged(old, arguments[2])) return old;
    }
}

Value builtins::ModifyField(TaskState*, Values arguments) {
    const Field field = writable_field(arguments, 4, Use::Both, "modifyfield!");
    Value type = field.declared_type();
    while (true) {
        Value old = field.load_defined();
        Value modified = apply({arguments[2], old, arguments[3]});
        expect_instance(modified, type, "modifyfield!");
        if (field.store_if_unchanged(old, modified)) {
            return make_typed(apply_type(core_global("Pair"_sym), {type, type}), {old, modified});
        }
    }
}

Value builtins::ReplaceField(TaskState*, Values arguments) {
    const Field field = writable_field(arguments, 4, Use::Both, "replacefield!");
    if (arguments.size() == 6) is_atomic_order(arguments[5], Use::Load, "replacefield!");
    expect_instance(arguments[3], field.declared_type(), "replacefield!");
    const Value types[] = {field.declared_type(), core.bool_type};
    Value result_type =
        apply_type(core.named_tuple_name->wrapper, {make_tuple({"old"_sym, "success"_sym}), make_tuple_type(types)});
    while (true) {
        Value old = field.load_defined();
        const bool matches = egal(old, arguments[2]);
        if (!matches || field.store_if_unchanged(old, arguments[3]))
            return make_typed(result_type, {old, box_bool(matches)});
    }
}

Value builtins::SetFieldOnce(TaskState*, Values arguments) {
    const Field field = writable_field(arguments, 3, Use::Both, "setfieldonce!");
    expect_instance(arguments[2], field.declared_type(), "setfieldonce!");
    return box_bool(field.store_if_unchanged(nullptr, arguments[2]));
}

Value builtins::IsDefined(TaskState* task, Values arguments) {
    Value object = arguments[0];
    if (is<Module>(object)) return IsDefinedGlobal(task, arguments.first(2));
    const int64_t index = is_int(arguments[1])
                              ? static_cast<int64_t>(unbox<uint64_t>(arguments[1]) - 1)
                              : field_index(type_of(object), expect<Symbol>(arguments[1], "isdefined"));
    return box_bool(static_cast<size_t>(index) < field_count(object) && is_field_defined(object, index));
}

Value builtins::FieldCount(TaskState*, Values arguments) {
    return box_int(static_cast<int64_t>(field_count(arguments[0])));
}

Value builtins::GetGlobal(TaskState* task, Values arguments) {
    return read_global(named_binding(arguments, "getglobal"), task->world);
}

Value builtins::SetGlobal(TaskState*, Values arguments) {
    write_global(named_binding(arguments, "setglobal!"), arguments[2]);
    return arguments[2];
}

Value builtins::IsDefinedGlobal(TaskState* task, Values arguments) {
    Binding* binding = named_binding(arguments, "isdefined");
    const ResolvedBinding resolved = resolve_binding(binding, task->world);
    const bool allows_imports = arguments.size() < 3 || expect_bool(arguments[2], "isdefined");
    return box_bool(resolved.value() != nullptr && (allows_imports || resolved.owner == binding));
}

Value builtins::BindingType(TaskState*, Values arguments) {
    const ResolvedBinding resolved = resolve_binding(named_binding(arguments, "get_binding_type"), kLastWorld);
    return resolved.kind == BindingKind::Variable ? resolved.target : core.any_type;
}

}  // namespace juliet
