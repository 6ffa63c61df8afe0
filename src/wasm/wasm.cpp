#include "wasm/wasm.h"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <ctime>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "image/image_file.h"
#include "interpreter/top_level.h"
#include "jitlayers/c_callables.h"
#include "jitlayers/plugin_loader.h"
#include "jitlayers/reachability.h"
#include "jitlayers/tiers.h"
#include "optimizer/finish.h"
#include "runtime/foreign_library.h"
#include "runtime/method_table.h"
#include "runtime/native.h"
#include "runtime/object.h"
#include "runtime/paths.h"
#include "runtime/types.h"
#include "support/hash.h"
#include "wasm/closed_world.h"
#include "wasm/legalize.h"

namespace juliet::wasm {
namespace {

Value base(const char* name) { return find_global(core.base_module, intern(name)); }

void forget_code(const Method* method, const NewWorld& world) {
    for (Value item : method->specializations != nullptr ? method->specializations->items->values() : Values()) {
        if (item == nullptr) continue;
        for (CodeInstance* code = static_cast<MethodInstance*>(item)->code; code != nullptr; code = code->next)
            invalidate(code, world.number() - 1);
    }
}

// Without these changes even printing and error messages would be dynamic: the standard streams become constants,
// `@nospecialize` is ignored outside of `sysimg/wasm`, and error paths are inferred. All earlier results go.
void sharpen_inference() {
    const NewWorld world;
    for (const auto& [name, stream] :
         {std::pair{"stdin", "STANDARD_INPUT"}, {"stdout", "STANDARD_OUTPUT"}, {"stderr", "STANDARD_ERROR"}}) {
        BindingVersion* version = binding_of(core.base_module, intern(name))->newest;
        version->kind = BindingKind::Constant;
        gc::store(version, version->target, base(stream));
    }
    auto& parameters = const_cast<InferenceParameters&>(native_interpreter().parameters());
    parameters.speculates = parameters.skips_throw_blocks = parameters.enters_families = false;
    for (Value table : core.method_tables->values()) {
        for (Value item : static_cast<MethodTable*>(table)->methods->values()) {
            auto* method = static_cast<Method*>(item);
            const bool stays = method->file->view().find("sysimg/wasm/") != std::string_view::npos;
            if (!stays) method->source->unspecialized = 0;
            forget_code(method, world);
        }
    }
    List* cache = lasting_list("inference_cache"_sym, make_hash_set);
    gc::store(cache, cache->items, make_hash_set()->items);
    cache->count = 0;
}

// An optional callee that does not fit is left undefined, and so becomes an unavailable operation.
class WholeProgramPolicy final : public codegen::Policy {
public:
    explicit WholeProgramPolicy(std::span<CodeInstance* const> included)
        : included_(included.begin(), included.end()) {}

    codegen::Linkage linkage_of(CodeInstance* callee, bool /*is_cold*/) override {
        return included_.contains(callee) ? codegen::Linkage::Included : codegen::Linkage::Direct;
    }

private:
    std::unordered_set<CodeInstance*> included_;
};

struct Roots {
    std::vector<Entry> entries;
    gc::Vector<CodeInstance*> instances;
    std::vector<std::string> exports;

    void add(Entry entry, Value function, Values argument_types) {
        gc::Vector<Value> types{type_of(function)};
        types.insert(types.end(), argument_types.begin(), argument_types.end());
        entries.push_back(std::move(entry));
        instances.push_back(jit::code_for_call(make_tuple_type(types)));
    }
};

Roots find_roots(bool has_main) {
    Roots roots;
    roots.add({.name = "juliet_initialize_modules", .prepares = false}, base("_initialize_wasm"), {});
    roots.add({.name = "juliet_flush", .prepares = false}, base("_flush_wasm"), {});
    // Only paths that end the program call this, but what the hooks need is required all the same.
    roots.add({.name = "juliet_run_exit_hooks"}, base("run_exit_hooks"), {{core.int32_type}});
    if (has_main) {
        roots.add({.name = "juliet_main"}, base("_start_wasm"), {{core.int64_type, core.byte_pointer_type}});
        // With the last two, the loader saves the output after a stack overflow.
        roots.exports.insert(roots.exports.end(), {"_start", "juliet_flush", "__stack_pointer"});
    }
    for (const jit::CCallable& callable : jit::c_callables()) {
        if (type_of(callable.function)->instance == nullptr) throw_error("`" + callable.name + "` is a closure");
        roots.add({.name = callable.name, .is_result_signed = is_subtype(callable.result_type, base("Signed"))},
                  callable.function, callable.parameter_types->values());
        roots.exports.push_back(callable.name);
    }
    if (!jit::c_callables().empty()) roots.exports.insert(roots.exports.end(), {"malloc", "free"});
    return roots;
}

machine::LinkedLibrary compile(machine::WasmBackend& backend, bool has_main) {
    machine::WasmProgram program;
    program.runtime_file = library_folder() + "/wasm-runtime.o";
    const machine::WasmRuntime runtime = backend.read_runtime(program.runtime_file);
    if (!runtime.error.empty()) return {runtime.error, {}, {}};
    for (const jit::CCallable& callable : jit::c_callables()) {
        if (runtime.functions.contains(callable.name))
            return {"the C library already has a function `" + callable.name + "`", {}, {}};
        const auto is_struct = [](Value type) { return static_cast<DataType*>(type)->layout->field_count != 0; };
        if (is_struct(callable.result_type) || std::ranges::any_of(*callable.parameter_types, is_struct))
            return {"`" + callable.name + "` passes a struct by value; in WebAssembly, pass a `Ptr` to it", {}, {}};
    }
    Roots roots = find_roots(has_main);
    const ClosedWorld world = close_world(roots.instances, runtime);
    if (!world.verdict.refusal.empty()) return {world.verdict.refusal, {}, {}};
    for (const std::string& warning : world.verdict.warnings) std::fprintf(stderr, "warning: %s\n", warning.c_str());

    WholeProgramPolicy policy(world.instances);
    const codegen::LoweredModule lowered = codegen::lower_module(world.instances, policy);
    std::unordered_map<const CodeInstance*, codegen::LoweredFunction> functions;
    for (const codegen::LoweredFunction& function : lowered.functions) functions[function.code] = function;
    for (size_t i = 0; i < roots.entries.size(); ++i)
        roots.entries[i].function = functions.at(roots.instances[i]).specialized;
    HeapImage image;
    std::vector<FunctionPointer> pointers;
    for (const CallTarget& call : world.calls) {
        const uint32_t address = image.add_call(call.signature, call.result);
        if (call.result == nullptr && functions.contains(call.code))
            pointers.push_back({address, functions[call.code].boxed});
    }
    for (const BuiltinAnswer& answer : world.answers)
        image.add_answer(answer.builtin, answer.arguments->values(), answer.result);
    for (Value object : world.objects) image.address_of(object);
    for (Value type : world.tested_types) image.add_tested_type(type);
    for (DataType* list : world.gatherers) image.add_gatherer(list);
    program.module = legalize(lowered, roots.entries, pointers, runtime, image);
    program.data = image.finish(
        std::ranges::count(program.module.symbols, "juliet_builtin_SetField", &machine::Symbol::name) != 0);
    program.data_name = "juliet_packed_image";
    program.exports = std::move(roots.exports);
    program.stack_bytes = kStackBytes;
    program.first_free_address = align_up(image.end(), 16);
    return backend.build(program);
}

// The loader finds the module by a relative URL.
std::string loader_for(const std::string& path, const std::string& template_file) {
    constexpr std::string_view kPlaceholder = "\"MODULE_FILE\"";
    constexpr std::string_view kDigits = "0123456789ABCDEF";
    std::string url;
    for (const unsigned char c : path.substr(path.rfind('/') + 1)) {
        const bool is_plain = std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
        url += is_plain ? std::string(1, static_cast<char>(c)) : std::string{'%', kDigits[c >> 4], kDigits[c & 15]};
    }
    Value file = apply_latest({base("read"), make_string(template_file), core.string_type});
    std::string text(static_cast<String*>(file)->view());
    return text.replace(text.find(kPlaceholder), kPlaceholder.size(), '"' + url + '"');
}

}  // namespace

// Only a function that this process has too is called by name. This one's twin is in `guest/control.cpp`.
JULIET_NATIVE(int64_t, juliet_read_clock, (uint32_t clock)) {
    timespec time{};
    clock_gettime(static_cast<clockid_t>(clock), &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// Pairs of `Int32`: each code point at which a native function changes its value, and that value. For a mapping
// the value is the distance that it moves by.
JULIET_NATIVE(Value, juliet_code_point_runs, (const char* function, bool is_mapping)) {
    constexpr int32_t kFirstInvalid = 0x110000;
    const bool is_own = std::string_view(function).starts_with("juliet_");  // those give a `bool`
    void* address = find_foreign_symbol(function, is_own ? "" : "libutf8proc.so.2");
    const auto property = [&](int32_t code) -> int32_t {
        if (is_own) return reinterpret_cast<bool (*)(uint32_t)>(address)(code) ? 1 : 0;
        return reinterpret_cast<int32_t (*)(int32_t)>(address)(code);
    };
    std::vector<int32_t> runs;
    for (int32_t code = 0; code <= kFirstInvalid; ++code) {
        const int32_t value = property(code) - (is_mapping ? code : 0);
        if (runs.empty() || value != runs.back()) runs.insert(runs.end(), {code, value});
    }
    return make_blob<int32_t>(runs);
}

std::string write_module(const std::string& path) {
    if (jit::optimizing_backend() == nullptr) return jit::plugin_error();
    const std::string sources = library_folder() + "/sysimg/wasm/";
    const std::string loader = loader_for(path, sources + "loader.mjs");
    const bool has_main = apply_latest({base("has_entry_point")}) == core.true_value;
    declare_constant(core.base_module, "INITIALIZED_MODULES"_sym, make_tuple(modules_with_initializers()->values()));
    apply_latest({base("include"), core.base_module, make_string(sources + "target.jl")});
    sharpen_inference();

    const WorldScope world(current_task(), latest_world());
    const jit::CompilingScope scope;
    const machine::LinkedLibrary module = compile(jit::plugin_linker()->wasm_backend(), has_main);
    if (!module.error.empty()) return module.error;
    const std::string loader_path = path.substr(0, path.size() - (path.ends_with(".wasm") ? 5 : 0)) + ".mjs";
    if (std::string error = replace_file(path, {module.bytes.data(), module.bytes.size()}); !error.empty())
        return error;
    const std::string error = replace_file(loader_path, loader);
    return error.empty() ? "" : loader_path + ": " + error;
}

}  // namespace juliet::wasm
