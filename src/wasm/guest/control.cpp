// Starting, dynamic calls and exceptions.
#include <unistd.h>
#include <wasi/api.h>

#include <utility>

#include "wasm/guest/guest.h"

// The compiler writes these.
extern "C" {
extern const uint8_t juliet_packed_image[];  // NOLINT(bugprone-dynamic-static-initializers)
void juliet_fill_calls();
void juliet_flush();
void juliet_initialize_modules();
void juliet_main(int64_t count, const char* words);
}

namespace juliet::wasm {
namespace {

// Those being handled, as a list of `svec(exception, outer list)`.
Vector* exceptions = nullptr;
int64_t exception_depth = 0;

uint32_t take_number(const uint8_t*& bytes) {
    uint32_t number = 0;
    for (int shift = 0;; shift += 7) {
        number |= static_cast<uint32_t>(*bytes & 0x7f) << shift;
        if (*bytes++ < 0x80) return number;
    }
}

// The format is that of `pack` in `wasm/heap_image.cpp`.
void unpack_image() {
    const uint8_t* packed = juliet_packed_image;
    auto* memory = reinterpret_cast<uint8_t*>(kImageAddress);
    for (uint32_t words = take_number(packed); words > 0; --words, memory += sizeof(uint64_t)) {
        for (uint32_t present = *packed++; present != 0; present &= present - 1)
            memory[__builtin_ctz(present)] = *packed++;
    }
}

bool is_on_stack(Value object) { return object != nullptr && address_of(object) < kStackBytes; }

// Gives the object, or a copy on the heap if it lies in a frame, and does the same to what it refers to.
Value evacuate(Value object) {
    const Layout* layout = type_of(object)->layout;
    if (is_on_stack(object)) {
        const bool is_memory = layout->kind == LayoutKind::Memory;
        const size_t element_bytes = layout->size + (layout->element_kind == FieldKind::Union ? 1 : 0);
        const size_t bytes =
            is_memory ? sizeof(Buffer) + static_cast<Buffer*>(object)->length * element_bytes : layout->size;
        object = static_cast<Value>(std::memcpy(allocate(type_of(object), bytes), object, bytes));
        if (is_memory) static_cast<Buffer*>(object)->data = {bytes_at(object, sizeof(Buffer))};
    } else if (type_of(object)->family->is_mutable) {
        return object;  // only a box that was made for this very call can refer to a frame
    }
    if (layout->kind != LayoutKind::Fields) return object;
    for (const uint32_t offset : layout->pointer_offsets()) {
        auto* field = bytes_at<Wide<>>(object, offset);
        Value old = *field;
        if (!is_on_stack(old)) continue;
        *field = {evacuate(old)};
        // In a `MemoryRef`, the word before the memory is an address inside it.
        const Layout* held = type_of(old)->layout;
        if (held->kind != LayoutKind::Memory || offset == 0) continue;
        const uint32_t distance = address_of(field[-1]) - address_of(old);
        if (distance <= sizeof(Buffer) + static_cast<Buffer*>(old)->length * held->size)
            field[-1] = {bytes_at<Object>(*field, distance)};
    }
    return object;
}

const Fact* find_call(Arguments call, uint32_t count) {
    auto* keys = static_cast<uint32_t*>(__builtin_alloca(count * sizeof(uint32_t)));
    for (uint32_t i = 0; i < count; ++i) keys[i] = key_of(call[i]);
    return find_fact(Question::Call, keys, count);
}

Value enter(const Fact* target, Arguments call, uint32_t count) {
    const auto address = static_cast<uint32_t>(target->answer);
    if (address == 0) return throw_unavailable();
    if ((target->answer & kIsResult) != 0) return reinterpret_cast<Value>(address);
    return reinterpret_cast<Value (*)(void*, Arguments, uint32_t, void*)>(address)(&image(), call, count, nullptr);
}

// `f(first, rest...)` may have been compiled as `gathered(f, first, list of the rest)`.
__attribute__((noinline)) Value apply_gathered(Arguments call, uint32_t count) {
    const uint32_t key = key_of(call[0]);
    const Fact* gatherer = count > 3 ? find_fact(Question::Gatherer, &key, 1) : nullptr;
    if (gatherer == nullptr) return throw_method_error(call, count);
    const auto* type = reinterpret_cast<const Type*>(gatherer->answer);
    Value list = root(Root::Nothing);
    for (uint32_t i = count; i-- > 2;) {
        Value link = allocate(type, type->layout->size);
        set_field(link, 0, call[i]);
        set_field(link, 1, list);
        list = link;
    }
    const Wide<> replacement[] = {{root(Root::Gathered)}, call[0], call[1], {list}};
    const Fact* target = find_call(replacement, std::size(replacement));
    return target != nullptr ? enter(target, replacement, std::size(replacement)) : throw_method_error(call, count);
}

}  // namespace

Value apply(Arguments call, uint32_t count) {
    const Fact* target = find_call(call, count);
    return target != nullptr ? enter(target, call, count) : apply_gathered(call, count);
}

void fail(std::string_view message) {
    static bool is_failing = false;
    if (!std::exchange(is_failing, true) && image().objects_end != 0) juliet_flush();
    for (const std::string_view part : {std::string_view("ERROR: "), message, std::string_view("\n")})
        write(STDERR_FILENO, part.data(), part.size());
    _exit(1);
}

Value throw_value(Value exception) {
    auto* link = static_cast<Vector*>(allocate(root(Root::SimpleVector), sizeof(Vector) + 2 * sizeof(Wide<>)));
    link->length = 2;
    link->items()[0] = {exception};
    link->items()[1] = {exceptions};
    exceptions = link;
    ++exception_depth;
    image().is_unwinding = 1;
    return nullptr;
}

Value throw_new(Root name, std::initializer_list<Value> fields) {
    const Type* type = root(name);
    Value exception = type->instance != nullptr ? type->instance : allocate(type, type->layout->size);
    uint32_t index = 0;
    for (Value field : fields) set_field(exception, index++, field);
    return throw_value(exception);
}

Value throw_method_error(Arguments call, uint32_t count) {
    return throw_new(Root::MethodError, {call[0], make_tuple(call + 1, count - 1)});
}

Value throw_unavailable() {
    return throw_new(Root::ErrorException, {make_string("an operation is not available in WebAssembly")});
}

Value rethrow(Value replacement) {
    if (exceptions == nullptr)
        return throw_new(Root::ErrorException, {make_string("rethrow() not allowed outside a catch block")});
    if (replacement != nullptr) exceptions->items()[0] = {replacement};
    image().is_unwinding = 1;
    return nullptr;
}

void visit_exceptions(void (*visit)(uint32_t address)) { visit(address_of(exceptions)); }

JULIET_NATIVE(void, juliet_throw, (Value exception)) { throw_value(exception); }

JULIET_NATIVE(void, juliet_throw_divide_error, ()) { throw_new(Root::DivideError, {}); }

JULIET_NATIVE(void, juliet_throw_undefined_reference, ()) { throw_new(Root::UndefRefError, {}); }

JULIET_NATIVE(void, juliet_throw_undefined_variable, (Value name, Value /*scope*/)) {
    throw_new(Root::UndefVarError, {name});
}

// Takes the place of what WebAssembly cannot do, on a path that only leads to an error or is never taken.
JULIET_NATIVE(void, juliet_throw_unavailable, ()) { throw_unavailable(); }

JULIET_NATIVE(int64_t, juliet_exception_depth, (void*)) { return exception_depth; }

JULIET_NATIVE(Value, juliet_caught_exception, (void*)) { return exceptions->items()[0]; }

JULIET_NATIVE(void, juliet_pop_exceptions, (void*, int64_t depth)) {
    for (; exception_depth > depth; --exception_depth)
        exceptions = static_cast<Vector*>(exceptions->items()[1].address);
}

JULIET_NATIVE(Value, juliet_call, (void* /*task*/, Arguments call, uint32_t count)) { return apply(call, count); }

JULIET_NATIVE(Value, juliet_call_with_copies, (void* /*task*/, Wide<>* call, uint32_t count)) {
    for (uint32_t i = 0; i < count; ++i) call[i] = {evacuate(call[i])};
    return apply(call, count);
}

// WASI numbers its clocks as Linux does.
JULIET_NATIVE(int64_t, juliet_read_clock, (uint32_t clock)) {
    __wasi_timestamp_t nanoseconds = 0;
    if (__wasi_clock_time_get(clock, 1, &nanoseconds) != 0) fail("cannot read the clock");
    return static_cast<int64_t>(nanoseconds);
}

// Every way into the module comes here first.
JULIET_NATIVE(void, juliet_prepare, ()) {
    if (image().objects_end != 0) return;
    unpack_image();
    juliet_fill_calls();
    juliet_initialize_modules();
}

// NOLINTBEGIN(bugprone-reserved-identifier)
// The compiler's support library expects these of the C library, which lacks them.
extern "C" {
uintptr_t __stack_chk_guard = 0x4a4c0aff;
}
JULIET_NATIVE(void, __stack_chk_fail, ()) { fail("the stack is damaged"); }

JULIET_NATIVE(void, _start, ()) {
    size_t count = 0;
    size_t bytes = 0;
    if (__wasi_args_sizes_get(&count, &bytes) != 0) fail("cannot read the arguments");
    auto** starts = static_cast<uint8_t**>(allocate_permanent((count + 1) * sizeof(char*)));
    auto* words = static_cast<uint8_t*>(allocate_permanent(bytes));
    if (__wasi_args_get(starts, words) != 0) fail("cannot read the arguments");
    juliet_main(count, reinterpret_cast<char*>(words));
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace juliet::wasm
