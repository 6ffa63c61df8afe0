// Native code that a system image holds, as its snapshot describes it.
//
// A part is one shared object. An image that was made from another keeps that one's parts, and adds its own.
// The code names objects through `objects`, and all else through a table that is filled in when the part is loaded.
#pragma once

#include "codegen/backend.h"
#include "codegen/ssa/lower.h"
#include "runtime/method.h"

namespace juliet::jit {

// Offsets count from where the shared object is loaded.
struct SavedFunction {
    uint32_t specialized;
    uint32_t size;
    uint32_t boxed;
    uint32_t entry_slot;
    uint32_t first_location;
    uint32_t location_count;
};

// A word of the table of native addresses.
struct SavedReferent {
    uint32_t kind;   // a `codegen::ReferentKind`
    uint32_t index;  // an entry slot, a `BuiltinId`, or the offset of a native function's name in `native_names`
};

struct SavedPartHeader {
    uint64_t hash;          // of the shared object
    uint64_t object_table;  // the offsets of the variables that point to the two tables; 0 for one that is not used
    uint64_t native_table;
};

// A view of the `SimpleVector` that holds these.
struct SavedPart : Object {
    int64_t length;
    String* header;
    String* file;       // of the image that has the shared object; null for the default image, or for this one
    String* functions;  // sorted by offset
    String* locations;
    String* referents;
    String* native_names;
    SimpleVector* sources;  // a source table for each function
    SimpleVector* objects;

    static SavedPart* make();
    [[nodiscard]] const SavedPartHeader& info() const { return header->as_span<SavedPartHeader>()[0]; }
};

List* saved_parts();

// Loads the part's shared object and fills the entry slots. Gives an error, or an empty string. Comes before any thread
// starts.
std::string load_saved_part(const SavedPart* part, const std::string& path);

bool is_saved_code(uintptr_t address);
void describe_saved_address(uintptr_t address, gc::Vector<SourceFrame>& frames, bool must_name_function);

}  // namespace juliet::jit
