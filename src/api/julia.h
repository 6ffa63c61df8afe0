/* The C API of libjulia: Juliet as a guest in a C or C++ program. docs/embedding.md explains it.
 *
 * Call jl_init first. Any thread may then call any function. A value stays alive while Julia refers to it, while it
 * is in a variable named by JL_GC_PUSH, or while it is among the last few that this thread was given.
 * A function that fails returns NULL (or zero) and sets jl_exception_occurred. */
#ifndef JULIA_H
#define JULIA_H

#include <alloca.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define JULIA_VERSION_MAJOR 1
#define JULIA_VERSION_MINOR 12
#define JULIA_VERSION_PATCH 5
#define JULIA_VERSION_STRING "1.12.5"

#define JL_DLLEXPORT __attribute__((visibility("default")))
#define JL_NORETURN __attribute__((noreturn))
#define JULIA_DEFINE_FAST_TLS

/* All of these are values, and may be cast to and from jl_value_t*. */
typedef struct jl_value jl_value_t;
typedef struct jl_array jl_array_t;
typedef struct jl_datatype jl_datatype_t;
typedef struct jl_module jl_module_t;
typedef struct jl_symbol_value jl_sym_t;
typedef struct jl_binding jl_binding_t;
typedef jl_value_t jl_function_t;

/* ---- Starting and stopping */

JL_DLLEXPORT void jl_init(void);
/* Starts from a system image, whose path is absolute or relative to bin_folder. */
JL_DLLEXPORT void jl_init_with_image_file(const char* bin_folder, const char* image);
#define jl_init_with_image jl_init_with_image_file
JL_DLLEXPORT int jl_is_initialized(void);
/* Runs the atexit hooks and finalizers, and flushes Julia's streams. */
JL_DLLEXPORT void jl_atexit_hook(int status);
JL_DLLEXPORT JL_NORETURN void jl_exit(int status);
JL_DLLEXPORT void jl_set_ARGS(int argc, char** argv);
JL_DLLEXPORT const char* jl_ver_string(void);
/* All that the juliet program does. */
JL_DLLEXPORT int jl_repl_entrypoint(int argc, char** argv);
/* Threads are adopted on their first call, so this is optional. */
JL_DLLEXPORT void* jl_adopt_thread(void);

/* ---- Well-known values, set by jl_init */

/* clang-format off */
#define JL_CORE_TYPES_(X) \
    X(any, Any) X(bool, Bool) X(char, Char) X(int8, Int8) \
    X(int16, Int16) X(int32, Int32) X(int64, Int64) X(uint8, UInt8) \
    X(uint16, UInt16) X(uint32, UInt32) X(uint64, UInt64) X(float16, Float16) \
    X(float32, Float32) X(float64, Float64) X(string, String) X(symbol, Symbol) \
    X(module, Module) X(nothing, Nothing) X(datatype, DataType) X(uniontype, Union) \
    X(unionall, UnionAll) X(function, Function) X(number, Number) X(signed, Signed) \
    X(floatingpoint, AbstractFloat) X(abstractstring, AbstractString) X(anytuple, Tuple) X(expr, Expr) \
    X(task, Task) X(errorexception, ErrorException) X(argumenterror, ArgumentError) X(boundserror, BoundsError) \
    X(methoderror, MethodError) X(typeerror, TypeError) X(loaderror, LoadError) X(undefvarerror, UndefVarError)
/* clang-format on */
#define JL_DECLARE_(name, Name) extern JL_DLLEXPORT jl_datatype_t* jl_##name##_type;
JL_CORE_TYPES_(JL_DECLARE_)
#undef JL_DECLARE_
#define jl_long_type jl_int64_type
#define jl_ulong_type jl_uint64_type

extern JL_DLLEXPORT jl_datatype_t* jl_voidpointer_type;
extern JL_DLLEXPORT jl_value_t *jl_nothing, *jl_true, *jl_false, *jl_emptytuple, *jl_array_any_type;
extern JL_DLLEXPORT jl_module_t *jl_main_module, *jl_base_module, *jl_core_module;

/* ---- Running code, always in the latest world */

JL_DLLEXPORT jl_value_t* jl_eval_string(const char* code);
JL_DLLEXPORT jl_value_t* jl_toplevel_eval(jl_module_t* module, jl_value_t* expression);
JL_DLLEXPORT jl_value_t* jl_load(jl_module_t* module, const char* path);
JL_DLLEXPORT jl_value_t* jl_call(jl_function_t* f, jl_value_t** arguments, uint32_t count);
JL_DLLEXPORT jl_value_t* jl_call0(jl_function_t* f);
JL_DLLEXPORT jl_value_t* jl_call1(jl_function_t* f, jl_value_t* a);
JL_DLLEXPORT jl_value_t* jl_call2(jl_function_t* f, jl_value_t* a, jl_value_t* b);
JL_DLLEXPORT jl_value_t* jl_call3(jl_function_t* f, jl_value_t* a, jl_value_t* b, jl_value_t* c);
JL_DLLEXPORT jl_value_t* jl_call4(jl_function_t* f, jl_value_t* a, jl_value_t* b, jl_value_t* c, jl_value_t* d);
JL_DLLEXPORT void jl_yield(void);

/* ---- Exceptions. Throw only from a C function that Julia has called. */

JL_DLLEXPORT jl_value_t* jl_exception_occurred(void);
JL_DLLEXPORT void jl_exception_clear(void);
JL_DLLEXPORT JL_NORETURN void jl_throw(jl_value_t* exception);
JL_DLLEXPORT JL_NORETURN void jl_error(const char* message);
JL_DLLEXPORT JL_NORETURN void jl_errorf(const char* format, ...) __attribute__((format(printf, 1, 2)));
JL_DLLEXPORT JL_NORETURN void jl_exceptionf(jl_datatype_t* type, const char* format, ...)
    __attribute__((format(printf, 2, 3)));
JL_DLLEXPORT JL_NORETURN void jl_type_error(const char* function, jl_value_t* expected, jl_value_t* got);
JL_DLLEXPORT JL_NORETURN void jl_bounds_error_int(jl_value_t* collection, size_t index);
JL_DLLEXPORT JL_NORETURN void jl_too_few_args(const char* function, int least);
JL_DLLEXPORT JL_NORETURN void jl_too_many_args(const char* function, int most);
JL_DLLEXPORT jl_value_t* jl_stdout_obj(void);
JL_DLLEXPORT jl_value_t* jl_stderr_obj(void);

/* ---- Globals. The getters give NULL for an undefined name. */

JL_DLLEXPORT jl_value_t* jl_get_global(jl_module_t* module, jl_sym_t* name);
JL_DLLEXPORT jl_function_t* jl_get_function(jl_module_t* module, const char* name);
JL_DLLEXPORT void jl_set_global(jl_module_t* module, jl_sym_t* name, jl_value_t* value);
JL_DLLEXPORT void jl_set_const(jl_module_t* module, jl_sym_t* name, jl_value_t* value);
JL_DLLEXPORT jl_binding_t* jl_get_binding_wr(jl_module_t* module, jl_sym_t* name, ...);
JL_DLLEXPORT void jl_checked_assignment(jl_binding_t* binding, jl_module_t* module, jl_sym_t* name, jl_value_t* value);

/* ---- Numbers and pointers: jl_box_int64, jl_unbox_int64 and so on */

/* clang-format off */
#define JL_SCALARS_(X) \
    X(bool, int8_t) X(char, uint32_t) X(int8, int8_t) X(int16, int16_t) X(int32, int32_t) \
    X(int64, int64_t) X(uint8, uint8_t) X(uint16, uint16_t) X(uint32, uint32_t) X(uint64, uint64_t) \
    X(float32, float) X(float64, double) X(voidpointer, void*)
/* clang-format on */
#define JL_DECLARE_(name, Type)                        \
    JL_DLLEXPORT jl_value_t* jl_box_##name(Type bits); \
    JL_DLLEXPORT Type jl_unbox_##name(jl_value_t* value);
JL_SCALARS_(JL_DECLARE_)
#undef JL_DECLARE_
#define jl_box_long jl_box_int64
#define jl_box_ulong jl_box_uint64
#define jl_unbox_long jl_unbox_int64
#define jl_unbox_ulong jl_unbox_uint64

/* ---- Strings and symbols */

JL_DLLEXPORT jl_value_t* jl_cstr_to_string(const char* text);
JL_DLLEXPORT jl_value_t* jl_pchar_to_string(const char* bytes, size_t length);
JL_DLLEXPORT jl_value_t* jl_alloc_string(size_t length);
JL_DLLEXPORT jl_value_t* jl_array_to_string(jl_array_t* bytes);
JL_DLLEXPORT const char* jl_string_ptr(jl_value_t* string);
JL_DLLEXPORT size_t(jl_string_len)(jl_value_t* string);
#define jl_string_len(string) (jl_string_len)((jl_value_t*)(string))
#define jl_string_data(string) ((char*)jl_string_ptr((jl_value_t*)(string)))
JL_DLLEXPORT jl_sym_t* jl_symbol(const char* text);
JL_DLLEXPORT jl_sym_t* jl_symbol_n(const char* bytes, size_t length);
JL_DLLEXPORT char* jl_symbol_name(jl_sym_t* symbol);

/* ---- Types and structs. Field indices count from 0. */

JL_DLLEXPORT jl_value_t*(jl_typeof)(jl_value_t * value);
#define jl_typeof(value) (jl_typeof)((jl_value_t*)(value))
#define jl_typeis(value, type) (jl_typeof(value) == (jl_value_t*)(type))
JL_DLLEXPORT const char* jl_typeof_str(jl_value_t* value);
JL_DLLEXPORT const char* jl_typename_str(jl_value_t* type);
JL_DLLEXPORT int jl_isa(jl_value_t* value, jl_value_t* type);
JL_DLLEXPORT int jl_subtype(jl_value_t* a, jl_value_t* b);
JL_DLLEXPORT int jl_types_equal(jl_value_t* a, jl_value_t* b);
JL_DLLEXPORT int jl_egal(jl_value_t* a, jl_value_t* b);
JL_DLLEXPORT uintptr_t jl_object_id(jl_value_t* value);
JL_DLLEXPORT jl_value_t* jl_apply_type(jl_value_t* type, jl_value_t** parameters, size_t count);
JL_DLLEXPORT jl_value_t* jl_apply_type1(jl_value_t* type, jl_value_t* a);
JL_DLLEXPORT jl_value_t* jl_apply_type2(jl_value_t* type, jl_value_t* a, jl_value_t* b);
JL_DLLEXPORT jl_value_t* jl_apply_tuple_type_v(jl_value_t** elements, size_t count);
JL_DLLEXPORT jl_value_t* jl_new_struct(jl_datatype_t* type, ...);
JL_DLLEXPORT jl_value_t* jl_new_structv(jl_datatype_t* type, jl_value_t** fields, uint32_t count);
JL_DLLEXPORT jl_value_t* jl_new_bits(jl_value_t* type, const void* bits);
JL_DLLEXPORT size_t(jl_nfields)(jl_value_t* value);
#define jl_nfields(value) (jl_nfields)((jl_value_t*)(value))
JL_DLLEXPORT jl_value_t* jl_get_field(jl_value_t* value, const char* name);
JL_DLLEXPORT jl_value_t* jl_get_nth_field(jl_value_t* value, size_t index);
JL_DLLEXPORT void jl_set_nth_field(jl_value_t* value, size_t index, jl_value_t* field);
#define jl_fieldref(value, index) jl_get_nth_field((jl_value_t*)(value), index)
#define jl_get_nth_field_checked jl_get_nth_field
#define jl_data_ptr(value) ((jl_value_t**)(value))

JL_DLLEXPORT int(jl_is_array)(jl_value_t* value);
JL_DLLEXPORT int(jl_is_tuple)(jl_value_t* value);
#define jl_is_array(value) (jl_is_array)((jl_value_t*)(value))
#define jl_is_tuple(value) (jl_is_tuple)((jl_value_t*)(value))
#define jl_is_nothing(value) ((jl_value_t*)(value) == jl_nothing)
#define jl_is_bool(value) jl_typeis(value, jl_bool_type)
#define jl_is_int8(value) jl_typeis(value, jl_int8_type)
#define jl_is_int16(value) jl_typeis(value, jl_int16_type)
#define jl_is_int32(value) jl_typeis(value, jl_int32_type)
#define jl_is_int64(value) jl_typeis(value, jl_int64_type)
#define jl_is_long(value) jl_typeis(value, jl_int64_type)
#define jl_is_uint8(value) jl_typeis(value, jl_uint8_type)
#define jl_is_uint16(value) jl_typeis(value, jl_uint16_type)
#define jl_is_uint32(value) jl_typeis(value, jl_uint32_type)
#define jl_is_uint64(value) jl_typeis(value, jl_uint64_type)
#define jl_is_string(value) jl_typeis(value, jl_string_type)
#define jl_is_symbol(value) jl_typeis(value, jl_symbol_type)
#define jl_is_module(value) jl_typeis(value, jl_module_type)
#define jl_is_datatype(value) jl_typeis(value, jl_datatype_type)
#define jl_is_expr(value) jl_typeis(value, jl_expr_type)

/* ---- Arrays, in column-major order. Indices and dimensions count from 0. */

JL_DLLEXPORT jl_value_t* jl_apply_array_type(jl_value_t* element_type, size_t rank);
JL_DLLEXPORT jl_array_t* jl_alloc_array_1d(jl_value_t* type, size_t length);
JL_DLLEXPORT jl_array_t* jl_alloc_array_2d(jl_value_t* type, size_t rows, size_t columns);
JL_DLLEXPORT jl_array_t* jl_alloc_array_3d(jl_value_t* type, size_t rows, size_t columns, size_t pages);
JL_DLLEXPORT jl_array_t* jl_alloc_array_nd(jl_value_t* type, size_t* dimensions, size_t rank);
JL_DLLEXPORT jl_array_t* jl_alloc_vec_any(size_t length);
/* These use data in place. If own is not 0, the collector frees it. dimensions is a tuple of Int. */
JL_DLLEXPORT jl_array_t* jl_ptr_to_array_1d(jl_value_t* type, void* data, size_t length, int own);
JL_DLLEXPORT jl_array_t* jl_ptr_to_array(jl_value_t* type, void* data, jl_value_t* dimensions, int own);
JL_DLLEXPORT void* jl_array_ptr(const void* array);
JL_DLLEXPORT size_t jl_array_len(const void* array);
JL_DLLEXPORT int jl_array_rank(const void* array);
JL_DLLEXPORT size_t jl_array_dim(const void* array, int dimension);
JL_DLLEXPORT void* jl_array_eltype(const void* array);
JL_DLLEXPORT jl_value_t* jl_array_owner(const void* array); /* what jl_gc_wb needs after a store into the data */
JL_DLLEXPORT jl_value_t* jl_array_ptr_ref(const void* array, size_t index);
JL_DLLEXPORT jl_value_t* jl_array_ptr_set(void* array, size_t index, void* value);
JL_DLLEXPORT void jl_array_ptr_1d_push(jl_array_t* vector, jl_value_t* value);
JL_DLLEXPORT void jl_array_grow_end(jl_array_t* vector, size_t count);
JL_DLLEXPORT void jl_array_del_end(jl_array_t* vector, size_t count);
#define jl_array_data(array, Type) ((Type*)jl_array_ptr(array))
#define jl_array_data_(array) jl_array_ptr(array)
#define jl_array_ndims(array) jl_array_rank(array)
#define jl_array_nrows(array) jl_array_dim(array, 0)
#define jl_array_dim0(array) jl_array_dim(array, 0)

/* ---- The collector */

typedef enum { JL_GC_AUTO = 0, JL_GC_FULL = 1, JL_GC_INCREMENTAL = 2 } jl_gc_collection_t;

JL_DLLEXPORT void jl_gc_collect(jl_gc_collection_t kind);
JL_DLLEXPORT int jl_gc_enable(int enabled); /* returns the earlier setting */
JL_DLLEXPORT int jl_gc_is_enabled(void);
JL_DLLEXPORT void jl_gc_safepoint(void);
JL_DLLEXPORT void jl_gc_add_finalizer(jl_value_t* value, jl_function_t* f);
/* Must follow a store of child into the memory of parent. */
JL_DLLEXPORT void jl_gc_wb(const void* parent, const void* child);

/* Internal: use the macros below. One JL_GC_PUSH in a scope, and one JL_GC_POP before leaving it. */
JL_DLLEXPORT void jl_gc_push_variables_(size_t count, ...);
JL_DLLEXPORT void jl_gc_push_array_(jl_value_t** variables, size_t count);
JL_DLLEXPORT void jl_gc_pop_(void);

#define JL_GC_PUSH1(a) jl_gc_push_variables_(1, (void*)(a));
#define JL_GC_PUSH2(a, b) jl_gc_push_variables_(2, (void*)(a), (void*)(b));
#define JL_GC_PUSH3(a, b, c) jl_gc_push_variables_(3, (void*)(a), (void*)(b), (void*)(c));
#define JL_GC_PUSH4(...) jl_gc_push_variables_(4, __VA_ARGS__);
#define JL_GC_PUSH5(...) jl_gc_push_variables_(5, __VA_ARGS__);
#define JL_GC_PUSH6(...) jl_gc_push_variables_(6, __VA_ARGS__);
#define JL_GC_PUSH7(...) jl_gc_push_variables_(7, __VA_ARGS__);
#define JL_GC_PUSH8(...) jl_gc_push_variables_(8, __VA_ARGS__);
#define JL_GC_PUSH9(...) jl_gc_push_variables_(9, __VA_ARGS__);
#define JL_GC_PUSHARGS(variables, count)                               \
    (variables) = (jl_value_t**)alloca((count) * sizeof(jl_value_t*)); \
    jl_gc_push_array_(variables, count);
#define JL_GC_POP() jl_gc_pop_()

#ifdef __cplusplus
}
#endif

#endif
