// What the functions of one module share while they are lowered: shapes, symbols, alias classes and helpers.
#pragma once

#include <deque>
#include <map>

#include "codegen/ssa/lower.h"
#include "codegen/ssa/runtime_calls.h"
#include "codegen/ssa/shape.h"

namespace juliet::codegen {

using machine::AliasClass;
using machine::SymbolId;

// The alias classes that every module has.
enum FixedAlias : AliasClass {
    kDataAlias = 1,   // all that a `Ptr` may reach: the parent of elements and of the fields of mutable structs
    kImmutableAlias,  // immutable objects, and values that lie in the frame
    kTypeWordAlias,
    kGlobalAlias,
    kRuntimeAlias,  // the state of tasks, threads and call sites
    kFixedAliasCount,
};

// Small functions that an optimizing backend sees as opaque calls until it has moved everything else.
enum class Helper : uint8_t { Poll, Allocate, BoxInt, Barrier, RangeBarrier };

class Unit {
public:
    explicit Unit(Policy& policy);

    [[nodiscard]] Policy& policy() const { return policy_; }
    const Shape& shape(Value type) { return shapes_.of(type); }
    Value keep(Value object);  // alive while the unit is

    SymbolId object_symbol(Value object);
    SymbolId runtime_symbol(Runtime id);
    SymbolId symbol(ReferentKind kind, Value object, std::string_view name);
    void set_c_name(SymbolId id, std::string_view name) { result_.module.symbols[id].c_name = name; }
    SymbolId helper_symbol(Helper helper);
    SymbolId specialized_symbol(CodeInstance* code);  // lowers `code` into this module, sooner or later
    [[nodiscard]] bool includes(CodeInstance* code) const { return symbols_.contains({ReferentKind::Defined, code}); }
    void needs_unwinding() { result_.module.end_unwinding = runtime_symbol(Runtime::EndUnwinding); }

    AliasClass field_alias(DataType* type, size_t index);
    AliasClass element_alias(DataType* memory_type);

    void add_continuation(CodeInstance* code, ssa::BlockId header);
    LoweredModule finish();

private:
    SymbolId new_symbol(Referent referent, std::string name, uint32_t readable = 0);
    AliasClass alias_class(Value owner, size_t index, AliasClass parent);
    uint32_t add_function(machine::Function function, SymbolId symbol);
    void add_instance(CodeInstance* code);

    Policy& policy_;
    Shapes shapes_;
    LoweredModule result_;
    gc::Vector<Value> kept_;
    std::map<std::pair<ReferentKind, Value>, SymbolId> symbols_;
    std::map<Runtime, SymbolId> runtime_symbols_;
    std::map<Helper, SymbolId> helper_symbols_;
    std::map<std::pair<Value, size_t>, AliasClass> aliases_;
    std::deque<CodeInstance*> pending_;  // their referents keep them alive
};

}  // namespace juliet::codegen
