// Symbols, strings and memories over foreign bytes, for the library.
#include <cstdlib>

#include "runtime/builtins.h"
#include "runtime/errors.h"
#include "runtime/module.h"
#include "runtime/native.h"
#include "runtime/types.h"

namespace juliet {

JULIET_NATIVE(Value, juliet_symbol, (const char* text, int64_t length)) {
    return intern({text, static_cast<size_t>(length)});
}

JULIET_NATIVE(const char*, juliet_symbol_text, (Value symbol)) { return expect<Symbol>(symbol, "Symbol")->c_str(); }

JULIET_NATIVE(Value, juliet_gensym, (Value tag)) {
    return gensym(tag == core.nothing ? "" : expect<Symbol>(tag, "gensym")->view());
}

JULIET_NATIVE(Value, juliet_string, (const char* text, int64_t length)) {
    return make_string({text, static_cast<size_t>(length)});
}

JULIET_NATIVE(Value, juliet_describe, (Value value)) { return make_string(describe(value)); }

// Bytes that are to be freed get a finalizer, which the library defines.
JULIET_NATIVE(Value, juliet_wrap_memory, (Value type, char* data, int64_t length, Value owner, bool owns_bytes)) {
    const DataType* memory_type = as_instance_of(type, core.memory_name);
    if (memory_type == nullptr || memory_type->layout == nullptr)
        throw_type_error("unsafe_wrap", "", core.data_type_type, type);
    const Layout* layout = memory_type->layout;
    if (layout->element_kind != FieldKind::Inline || layout->pointer_count != 0) {
        throw_argument_error("unsafe_wrap: only elements of an isbits type can lie in foreign memory");
    }
    if (length < 0) throw_argument_error("unsafe_wrap: the length is negative");
    auto* memory = static_cast<Memory*>(gc::allocate(sizeof(Memory), memory_type));
    memory->length = length;
    memory->data = data;
    memory->owner = owner;
    if (owns_bytes) {
        const Value registration[] = {core_global("_free_memory"_sym), memory};
        builtins::Finalizer(current_task(), registration);
    }
    return memory;
}

}  // namespace juliet
