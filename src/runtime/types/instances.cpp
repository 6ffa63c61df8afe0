// Instances of parametric types, and the caches that make equal instances identical.
//
// Caches are read without a lock, so a type enters one only when it has its supertype and its layout. Making those
// may need further types, the type itself among them. All the types that one request makes form a batch, which
// the thread that holds the lock can see, and which is published as a whole or, after an exception, not at all.
// Types with free variables are never cached.
#include <algorithm>
#include <unordered_set>

#include "runtime/list.h"
#include "runtime/object.h"
#include "runtime/parcel.h"
#include "runtime/types/internal.h"
#include "support/hash.h"

namespace juliet {

using namespace types;

namespace {

constexpr int64_t kMaxTupleLength = int64_t{1} << 26;
constexpr size_t kDeepestSupertypes = 200;

class Batch {
public:
    Batch() {
        lock_.lock();
        if (outermost_ == nullptr) outermost_ = this;
        ++outermost_->depth_;
    }
    ~Batch() {
        if (--outermost_->depth_ == 0) outermost_ = nullptr;
        lock_.unlock();
    }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    [[nodiscard]] static ValueList& made() { return outermost_->made_; }

    // How many types are waiting for the one that is being made.
    [[nodiscard]] static size_t depth() { return outermost_->depth_; }

    // Published types that lack something because a definition is incomplete.
    [[nodiscard]] static List* waiting() {
        if (waiting_ == nullptr) {
            gc::add_roots(&waiting_, 1);
            waiting_ = make_list();
        }
        return static_cast<List*>(waiting_);
    }

    void finish() {
        if (outermost_ != this) return;
        ValueList unfinished;
        for (size_t i = 0; i < made_.size(); ++i) {  // layouts add to the list
            auto* type = static_cast<DataType*>(made_[i]);
            const bool has_layout = !type->has(kConcrete) || try_compute_layout(type);
            if (!has_layout || type->has(kSupertypePending)) unfinished.push(type);
        }
        for (Value type : unfinished) waiting()->push(type);
        for (Value value : made_) {
            auto* type = static_cast<DataType*>(value);
            if (!type->has(kHasFreeTypeVars)) hash_set_insert(type->name->instances, type, type_hash);
        }
    }

private:
    static inline RuntimeLock lock_;
    static inline Batch* outermost_ = nullptr;
    static inline Value waiting_ = nullptr;
    ValueList made_;
    size_t depth_ = 0;
};

// Tuple types and `Type{T}` keep the spelling of their parameters.
bool is_structural(const TypeName* name) { return name == core.tuple_name || name == core.type_name; }

uint32_t instance_hash(const TypeName* name, Values parameters) {
    uint64_t hash = name->hash;
    const bool structural = is_structural(name);
    for (Value parameter : parameters) {
        hash = hash_mix(hash, structural ? type_hash(parameter) : equality_hash(parameter));
    }
    return static_cast<uint32_t>(hash);
}

struct Key {
    TypeName* name;
    Values parameters;
    uint32_t hash;

    Key(TypeName* name, Values parameters)
        : name(name), parameters(parameters), hash(instance_hash(name, parameters)) {}

    [[nodiscard]] bool matches(const DataType* type) const {
        if (type->hash != hash || type->name != name || type->parameters->size() != parameters.size()) return false;
        const bool structural = is_structural(name) || type->has(kHasFreeTypeVars);
        for (size_t i = 0; i < parameters.size(); ++i) {
            Value a = parameters[i];
            Value b = type->parameter(i);
            if (a == b) continue;
            const bool by_structure = structural || !is_type(a) || !is_type(b) || has_free_type_vars(a);
            if (!(by_structure ? types_egal(a, b) : types_equal(a, b))) return false;
        }
        return true;
    }

    [[nodiscard]] DataType* find_published() const {
        return hash_set_find<DataType>(name->instances, hash, [&](const DataType* type) { return matches(type); });
    }

    [[nodiscard]] DataType* find_in_batch() const {
        for (size_t i = 0; i < Batch::made().size(); ++i) {
            auto* type = static_cast<DataType*>(Batch::made()[i]);
            if (matches(type)) return type;
        }
        DataType* found = find_published();
        return found != nullptr ? found : find_packed();
    }

    [[nodiscard]] DataType* find_packed() const {
        for (const PackedType packed : std::ranges::equal_range(packed_types, hash, {}, &PackedType::hash)) {
            auto* type = static_cast<DataType*>(open_parcel(packed.ticket));
            if (!matches(type)) continue;
            hash_set_insert(name->instances, type, type_hash);
            return type;
        }
        return nullptr;
    }
};

bool is_dispatch_element(Value element) {
    if (is_concrete(element)) return !is_kind(element) || element == core.bottom_type;
    return type_parameter_of(element) != nullptr && !has_free_type_vars(element);
}

bool are_field_names(Value names) {
    return is_tuple(names) &&
           std::ranges::all_of(*type_of(names)->parameters, [](Value type) { return type == core.symbol_type; });
}

bool can_have_values(const TypeName* name, Values parameters) {
    if (name == core.tuple_name) return std::ranges::all_of(parameters, is_concrete);
    if (name == core.named_tuple_name) {
        const DataType* tuple = as_tuple_type(parameters[1]);
        return are_field_names(parameters[0]) && tuple != nullptr && TupleShape(tuple).tail == nullptr;
    }
    return !name->is_abstract;
}

uint32_t instance_flags(const TypeName* name, Values parameters) {
    if (std::ranges::any_of(parameters, has_free_type_vars)) return kHasFreeTypeVars;
    uint32_t flags = can_have_values(name, parameters) ? uint32_t{kConcrete} : 0;
    if (name == core.tuple_name && std::ranges::all_of(parameters, is_dispatch_element)) flags |= kDispatchTuple;
    const auto is_loose = [](Value p) { return is<Vararg>(p) || (is_type(p) && p != core.bottom && !is_unique(p)); };
    if (is_structural(name) && std::ranges::any_of(parameters, is_loose)) flags |= kLoose;
    if (name == core.type_name && parameters[0] == core.bottom) flags |= kLoose;  // it equals `typeof(Union{})`
    return flags;
}

// The upper half of a type's flags says how deeply it is nested.
constexpr int kDepthShift = 16;
constexpr uint32_t kDeepestType = 5000;

uint32_t depth_of(Value parameter) {
    parameter = unwrap_union_all(parameter);
    if (auto* vararg = as<Vararg>(parameter)) parameter = unwrap_union_all(vararg_element(vararg));
    if (const auto* data = as<DataType>(parameter)) return data->flags >> kDepthShift;
    uint32_t depth = 0;
    for (; is<UnionType>(parameter); parameter = static_cast<UnionType*>(parameter)->b) {
        depth = std::max(depth, depth_of(static_cast<UnionType*>(parameter)->a));
    }
    return is<DataType>(parameter) ? std::max(depth, depth_of(parameter)) : depth;
}

// Only runaway recursion makes deeper types, and each of its steps would take longer than the last.
uint32_t depth_flags(Values parameters) {
    uint32_t depth = 0;
    for (Value parameter : parameters) depth = std::max(depth, depth_of(parameter));
    if (depth == kDeepestType) throw_error("type is nested more than " + std::to_string(kDeepestType) + " levels deep");
    return (depth + 1) << kDepthShift;
}

bool check_named_tuple(Value names, Value types, OnInvalid on_invalid) {
    const DataType* tuple = as_tuple_type(types);
    if (!are_field_names(names) || tuple == nullptr || TupleShape(tuple).tail != nullptr) return true;
    const std::span symbols(bytes_at<Symbol*>(names), field_count(names));
    std::string problem;
    if (symbols.size() != tuple->parameters->size())
        problem = "NamedTuple names and field types must have matching lengths";
    std::unordered_set<const Symbol*> seen;
    for (size_t i = 0; i < symbols.size() && problem.empty(); ++i) {
        if (seen.insert(symbols[i]).second) continue;
        problem = "duplicate field name in NamedTuple: \"" + std::string(symbols[i]->view()) + "\" is not unique";
    }
    if (!problem.empty() && on_invalid == OnInvalid::Throw) throw_error(problem);
    return problem.empty();
}

bool check_parameters(const TypeName* name, Values parameters, OnInvalid on_invalid) {
    for (Value parameter : parameters) {
        if (is_valid_parameter(parameter)) continue;
        if (on_invalid == OnInvalid::ReturnNull) return false;
        throw_type_error("Type", "parameter", core.type_name->wrapper, parameter);
    }
    if (!check_bounds(name->name->view(), primary_type(name)->parameters->values(), parameters, on_invalid))
        return false;
    return name != core.named_tuple_name || check_named_tuple(parameters[0], parameters[1], on_invalid);
}

bool instantiate_supertype(DataType* type, OnInvalid on_invalid) {
    const DataType* primary = primary_type(type->name);
    // Until the real one is made, which may involve `type`, this one answers questions about names.
    gc::store(type, type->super, primary->super);
    type->flags = (type->flags & ~kSupertypePending) | (primary->flags & kSupertypePending);
    Value super = substitute(primary->super, primary->parameters->values(), type->parameters->values(), on_invalid);
    if (super != nullptr) gc::store(type, type->super, static_cast<DataType*>(super));
    return super != nullptr;
}

DataType* make_instance(const Key& key, OnInvalid on_invalid) {
    check_stack();
    Batch batch;
    if (DataType* found = key.find_in_batch()) return found;
    if (Batch::depth() > kDeepestSupertypes) {
        throw_error("supertypes are nested more than " + std::to_string(kDeepestSupertypes) + " levels deep, at " +
                    key.name->name->c_str());
    }
    const size_t first_made = Batch::made().size();
    DataType* type = allocate_data_type(key.name, make_svec(key.parameters), core.any_type);
    Batch::made().push(type);
    if (key.name != core.tuple_name && !instantiate_supertype(type, on_invalid)) {
        Batch::made().truncate(first_made);
        return nullptr;
    }
    batch.finish();
    return type;
}

DataType* find_or_make_tuple(Values elements) {
    const Key key(core.tuple_name, elements);
    if (DataType* found = key.find_published()) return found;
    if (std::ranges::any_of(elements, has_free_type_vars)) {
        return allocate_data_type(core.tuple_name, make_svec(elements), core.any_type);
    }
    return make_instance(key, OnInvalid::Throw);
}

bool append_element(ValueList& elements, Value element, OnInvalid on_invalid) {
    if (element != core.bottom && is_valid_parameter(element)) {
        elements.push(type_parameter_of(element) == core.bottom ? core.bottom_type : element);
        return true;
    }
    if (on_invalid == OnInvalid::ReturnNull) return false;
    if (element == core.bottom) throw_error("Tuple field type cannot be Union{}");
    throw_type_error("Tuple", is<Vararg>(element) ? "non-final parameter" : "parameter", core.type_name->wrapper,
                     element);
}

bool append_vararg(ValueList& elements, Vararg* vararg, OnInvalid on_invalid) {
    Value element = vararg_element(vararg);
    if (vararg->count != nullptr && is_int(vararg->count)) {
        const auto count = unbox<int64_t>(vararg->count);
        if (count > kMaxTupleLength) {
            if (on_invalid == OnInvalid::ReturnNull) return false;
            throw_error("a tuple type may have at most " + std::to_string(kMaxTupleLength) + " elements");
        }
        for (int64_t i = 0; i < count; ++i) {
            if (!append_element(elements, element, on_invalid)) return false;
        }
    } else if (element != core.bottom || vararg->count != nullptr) {
        elements.push(vararg->element != nullptr ? vararg : make_vararg(element, vararg->count));
    }
    return true;
}

}  // namespace

namespace types {

DataType* allocate_data_type(TypeName* name, SimpleVector* parameters, DataType* super) {
    const uint32_t hash = instance_hash(name, parameters->values());
    const uint32_t flags = instance_flags(name, parameters->values()) | depth_flags(parameters->values());
    auto* type = make<DataType>();
    type->name = name;
    type->super = super;
    type->parameters = parameters;
    type->hash = hash;
    type->flags = flags;
    return type;
}

Value instantiate(TypeName* name, Values parameters, OnInvalid on_invalid) {
    if (name == core.tuple_name) return instantiate_tuple(parameters, on_invalid);
    ValueList normal;
    for (Value parameter : parameters) normal.push(name == core.type_name ? parameter : normalize_parameter(parameter));
    const Key key(name, normal.values());
    if (DataType* found = key.find_published()) return found;
    DataType* primary = primary_type(name);
    if (std::ranges::equal(parameters, *primary->parameters)) return primary;
    return check_parameters(name, normal.values(), on_invalid) ? make_instance(key, on_invalid) : nullptr;
}

Value instantiate_tuple(Values elements, OnInvalid on_invalid) {
    if (std::ranges::all_of(elements, is_unique)) return find_or_make_tuple(elements);
    ValueList normal;
    for (size_t i = 0; i < elements.size(); ++i) {
        auto* vararg = i + 1 == elements.size() ? as<Vararg>(elements[i]) : nullptr;
        const bool valid = vararg != nullptr ? append_vararg(normal, vararg, on_invalid)
                                             : append_element(normal, elements[i], on_invalid);
        if (!valid) return nullptr;
    }
    return find_or_make_tuple(normal.values());
}

void resume_waiting_instances(DataType* completed) {
    Batch batch;
    if (completed != nullptr && completed->has(kConcrete)) Batch::waiting()->push(completed);
    ValueList waiting;
    for (Value type : Batch::waiting()->values()) waiting.push(type);
    for (Value value : waiting) {
        auto* type = static_cast<DataType*>(value);
        if (type->has(kSupertypePending)) instantiate_supertype(type, OnInvalid::ReturnNull);
    }
    ValueList still_waiting;
    for (Value value : waiting) {
        auto* type = static_cast<DataType*>(value);
        const bool has_layout = !type->has(kConcrete) || try_compute_layout(type);
        if (!has_layout || type->has(kSupertypePending)) still_waiting.push(type);
    }
    Batch::waiting()->count = 0;
    for (Value type : still_waiting) Batch::waiting()->push(type);
    batch.finish();
}

}  // namespace types

void compute_layout(DataType* type) {
    Batch batch;
    if (!try_compute_layout(type)) Batch::waiting()->push(type);
    batch.finish();
}

Value make_tuple_type(Values elements) { return instantiate_tuple(elements, OnInvalid::Throw); }

DataType* tuple_type_of(Values values) {
    uint64_t hash = core.tuple_name->hash;
    for (Value value : values) hash = hash_mix(hash, type_of(value)->hash);
    const auto matches = [&](const DataType* type) {
        return std::ranges::equal(*type->parameters, values, [](Value p, Value value) { return p == type_of(value); });
    };
    if (auto* found = hash_set_find<DataType>(core.tuple_name->instances, static_cast<uint32_t>(hash), matches)) {
        return found;
    }
    ValueList elements;
    for (Value value : values) elements.push(type_of(value));
    return find_or_make_tuple(elements.values());
}

DataType* type_type_of(Value type) {
    return static_cast<DataType*>(instantiate(core.type_name, {&type, 1}, OnInvalid::Throw));
}

}  // namespace juliet
