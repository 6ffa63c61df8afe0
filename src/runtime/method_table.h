// Where methods are kept, and who must hear of a new one. Internal to the runtime; all of it needs `world_lock`.
//
// A method is in the table of its callee's type name: `methods` for `(::T)(...)`, `constructors` for `T(...)`. Methods
// of `kwcall` go by the function that they call. The few whose callee has no single name are in
// `core.abstract_methods`, which every lookup also reads.
#pragma once

#include "runtime/method.h"
#include "runtime/parcel.h"
#include "runtime/signature_filter.h"
#include "runtime/signature_index.h"

namespace juliet {

struct MethodTable : Object {
    List* methods;           // replaced and deleted ones too, for older worlds
    String* method_filters;  // a `SignatureFilter` for each
    // Answers that a new method may change: a `DispatchEntry`, or `svec(signature, list of code instances)`.
    List* watchers;
    String* watcher_filters;
};

MethodTable* make_method_table();

// The table for methods or watchers with this signature.
MethodTable* home_table(Value signature);
void add_watcher(Value signature, Value watcher);

// Calls `visit` for each table that may hold something that intersects `signature`.
template <class Visit>
void for_each_related_table(Value signature, Visit visit) {
    MethodTable* home = home_table(signature);
    if (home == core.abstract_methods) {
        for (Value table : core.method_tables->values()) visit(static_cast<MethodTable*>(unpacked(table)));
    } else {
        visit(home);
        visit(core.abstract_methods);
    }
}

// Replaced and deleted methods too.
template <class Visit>
void for_each_method(Visit visit) {
    for (Value table : core.method_tables->values()) {
        const Values methods = static_cast<MethodTable*>(unpacked(table))->methods->values();
        for (Value method : methods) visit(static_cast<Method*>(method));
    }
}

// Null unless `items`, the methods or the watchers of a table, are many and often searched.
const SignatureIndex* index_of(const List* items);

// Calls `visit`, oldest first, for each item that may intersect `signature`, whose filter is `wanted`.
template <class Visit>
void for_each_candidate(const List* items, const String* filters, Value signature, const SignatureFilter& wanted,
                        Visit visit) {
    const Values values = items->values();
    if (values.empty()) return;
    const auto summaries = filters->as_span<SignatureFilter>();
    const auto consider = [&](size_t i) {
        if (summaries[i].may_meet(wanted)) visit(values[i]);
    };
    if (const SignatureIndex* index = index_of(items)) {
        for (const uint32_t i : index->candidates(signature_types(signature))) consider(i);
    } else {
        for (size_t i = 0; i < values.size(); ++i) consider(i);
    }
}

// Holds `world_lock` during a change. The world that begins with the change is published only when all that it
// outdates is closed, and only if its number was asked for.
class NewWorld {
public:
    NewWorld() = default;
    ~NewWorld();
    NewWorld(const NewWorld&) = delete;
    NewWorld& operator=(const NewWorld&) = delete;

    [[nodiscard]] World number() const;

private:
    std::lock_guard<RuntimeLock> guard_{world_lock};
    mutable World number_ = 0;
};

}  // namespace juliet
