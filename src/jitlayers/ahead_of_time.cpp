// The code instances are lowered in a fixed order into modules of a fixed size, which all processors then optimise.
#include "jitlayers/ahead_of_time.h"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <thread>
#include <unordered_map>
#include <unordered_set>

#include "jitlayers/interpreted_modules.h"
#include "jitlayers/plugin_loader.h"
#include "jitlayers/profile.h"
#include "jitlayers/saved_code.h"
#include "jitlayers/tiers.h"
#include "runtime/builtins.h"
#include "runtime/method_table.h"
#include "support/hash.h"

namespace juliet::jit {
namespace {

using codegen::Linkage;
using codegen::ReferentKind;

constexpr size_t kFunctionsInModule = 64;
constexpr const char* kTableName = "juliet_table";

bool has_code_of_this_process(const CodeInstance* code) {
    if (code->entry == 0 || code->max_world != kLastWorld || code->owner != nullptr) return false;
    const EntrySlot& slot = entry_slots[code->entry];
    return slot.boxed.load() != nullptr && !is_saved_code(reinterpret_cast<uintptr_t>(slot.specialized.load()));
}

// In the order in which they were first needed, so that code which runs together lies together.
gc::Vector<CodeInstance*> compiled_instances() {
    gc::Vector<CodeInstance*> found;
    for (Value table : core.method_tables->values()) {
        for (Value method : static_cast<MethodTable*>(table)->methods->values()) {
            const List* instances = static_cast<Method*>(method)->specializations;
            for (Value item : instances != nullptr ? instances->items->values() : Values()) {
                const auto* instance = static_cast<MethodInstance*>(item);
                if (instance == nullptr || names_interpreted_module(instance->signature)) continue;
                for (CodeInstance* code = instance->code; code != nullptr; code = code->next) {
                    if (has_code_of_this_process(code)) found.push_back(code);
                }
            }
        }
    }
    std::ranges::sort(found, {}, &CodeInstance::entry);
    return found;
}

// A callee that never ran is compiled, like any other code, if it is ever called.
class ImagePolicy final : public codegen::Policy {
public:
    explicit ImagePolicy(std::span<CodeInstance* const> saved) : saved_(saved.begin(), saved.end()) {
        runs_here = false;
    }

    Linkage linkage_of(CodeInstance* callee, bool /*is_cold*/) override {
        return saved_.contains(callee) ? Linkage::Direct : Linkage::ThroughSlot;
    }

private:
    std::unordered_set<CodeInstance*> saved_;
};

std::string symbol_name(const CodeInstance* code) {
    std::string name(code->instance->method->name->view());
    std::ranges::replace(name, '@', '_');  // a linker would take the rest for a version
    return "jl." + name + "." + std::to_string(code->entry);
}

class ImageCompiler {
public:
    explicit ImageCompiler(std::string cpu) : cpu_(std::move(cpu)) {}

    void add_module(codegen::LoweredModule lowered) {
        Piece& piece = pieces_.emplace_back();
        piece.options = {.cpu = cpu_, .triple = "", .table = kTableName, .table_indices = {}};
        std::vector<machine::Symbol>& symbols = lowered.module.symbols;
        for (size_t i = 0; i < symbols.size(); ++i) {
            const codegen::Referent referent = lowered.referents[i];
            piece.options.table_indices.push_back(table_index(referent, symbols[i].name));
            if (referent.kind == ReferentKind::Defined) symbols[i].name += "." + std::to_string(pieces_.size());
            if (referent.kind == ReferentKind::Specialized)
                symbols[i].name = symbol_name(static_cast<CodeInstance*>(referent.object));
        }
        for (const codegen::LoweredFunction& function : lowered.functions) {
            symbols[lowered.module.functions[function.specialized].symbol].name = symbol_name(function.code);
            symbols[lowered.module.functions[function.boxed].symbol].name = symbol_name(function.code) + ".boxed";
        }
        piece.module = std::move(lowered.module);
        piece.functions = std::move(lowered.functions);
    }

    std::string emit_objects(machine::OptimizingBackend& backend) {
        const bool shows_progress = isatty(STDERR_FILENO) != 0;
        std::atomic<size_t> next = 0;
        const auto work = [&] {
            for (size_t i = next++; i < pieces_.size(); i = next++) {
                if (shows_progress) std::fprintf(stderr, "\rCompiling: %zu%%", 100 * i / pieces_.size());
                pieces_[i].compiled = backend.emit_object(pieces_[i].module, pieces_[i].options);
                pieces_[i].module = {};
            }
        };
        {
            std::vector<std::jthread> helpers;
            for (unsigned i = 1; i < std::thread::hardware_concurrency(); ++i) helpers.emplace_back(work);
            work();
        }
        if (shows_progress) std::fputs("\r\033[K", stderr);
        for (const Piece& piece : pieces_) {
            if (!piece.compiled.error.empty()) return piece.compiled.error;
        }
        return "";
    }

    SharedObject link(machine::Linker& linker, machine::ProgramInputs& inputs) {
        std::vector<std::vector<char>>& objects = inputs.objects;
        for (Piece& piece : pieces_) objects.push_back(std::move(piece.compiled.object_file));
        machine::LinkedLibrary library =
            inputs.files.empty() ? linker.link_shared(objects) : linker.link_program(inputs);
        if (library.error.empty()) saved_parts()->push(describe_part(library));
        return {std::move(library.error), std::move(library.bytes)};
    }

private:
    struct Piece {
        machine::Module module;
        machine::ObjectOptions options;
        gc::Vector<codegen::LoweredFunction> functions;
        machine::CompiledModule compiled;
    };

    uint32_t native_index(ReferentKind kind, uint32_t index) {
        const auto [entry, is_new] =
            native_indices_.try_emplace(uint64_t{index} << 8 | static_cast<uint8_t>(kind), referents_.size());
        if (is_new) referents_.push_back({static_cast<uint32_t>(kind), index});
        return entry->second | machine::kInNativeTable;
    }

    uint32_t object_index(Value object) {
        const auto [entry, is_new] = object_indices_.try_emplace(object, objects_.size());
        if (is_new) objects_.push_back(object);
        return entry->second;
    }

    uint32_t name_offset(const std::string& name) {
        const auto [entry, is_new] = name_offsets_.try_emplace(name, native_names_.size());
        if (is_new) native_names_.append(name).push_back('\0');
        return entry->second;
    }

    uint32_t table_index(codegen::Referent referent, const std::string& name) {
        switch (referent.kind) {
            case ReferentKind::Object: return object_index(referent.object);
            case ReferentKind::Native: return native_index(referent.kind, name_offset(name));
            case ReferentKind::Builtin:
                return native_index(referent.kind, static_cast<uint32_t>(builtin_id(referent.object)));
            case ReferentKind::ForeignCell: return native_index(referent.kind, object_index(referent.object));
            case ReferentKind::EntrySlot:
                return native_index(referent.kind,
                                    &entry_slot_of(static_cast<CodeInstance*>(referent.object)) - entry_slots);
            default: return machine::kNone;  // the linker resolves functions, and the policy asks for no other kind
        }
    }

    SavedPart* describe_part(machine::LinkedLibrary& library) {
        std::vector<std::pair<SavedFunction, Value>> described;  // the pieces keep the source tables alive
        std::vector<machine::CodeLocation> locations;
        for (const Piece& piece : pieces_) {
            for (const codegen::LoweredFunction& function : piece.functions) {
                const machine::CompiledFunction& compiled = piece.compiled.functions[function.specialized];
                const std::string name = symbol_name(function.code);
                described.emplace_back(SavedFunction{static_cast<uint32_t>(library.offsets[name]), compiled.size,
                                                     static_cast<uint32_t>(library.offsets[name + ".boxed"]),
                                                     function.code->entry, static_cast<uint32_t>(locations.size()),
                                                     static_cast<uint32_t>(compiled.locations.size())},
                                       function.sources);
                locations.insert(locations.end(), compiled.locations.begin(), compiled.locations.end());
            }
        }
        std::ranges::sort(described, {}, [](const auto& item) { return item.first.specialized; });
        std::vector<SavedFunction> functions;
        std::vector<Value> sources;
        for (const auto& [function, table] : described) {
            functions.push_back(function);
            sources.push_back(table);
        }
        const SavedPartHeader header{hash_bytes({library.bytes.data(), library.bytes.size()}),
                                     library.offsets[kTableName],
                                     library.offsets[std::string(kTableName) + machine::kNativeTableSuffix]};
        SavedPart* part = SavedPart::make();
        gc::store(part, part->header, make_blob<SavedPartHeader>({&header, 1}));
        gc::store(part, part->functions, make_blob<SavedFunction>(functions));
        gc::store(part, part->locations, make_blob<machine::CodeLocation>(locations));
        gc::store(part, part->referents, make_blob<SavedReferent>(referents_));
        gc::store(part, part->native_names, make_string(native_names_));
        gc::store(part, part->sources, make_svec(sources));
        gc::store(part, part->objects, make_svec(objects_));
        return part;
    }

    std::string cpu_;
    std::deque<Piece> pieces_;
    gc::Vector<Value> objects_;
    std::vector<SavedReferent> referents_;
    std::string native_names_;
    std::unordered_map<Value, uint32_t> object_indices_;
    std::unordered_map<uint64_t, uint32_t> native_indices_;
    std::unordered_map<std::string, uint32_t> name_offsets_;
};

}  // namespace

SharedObject compile_ahead_of_time(const std::string& cpu) {
    const gc::Vector<CodeInstance*> instances = compiled_instances();
    return instances.empty() ? SharedObject() : compile_program(instances, cpu, {});
}

SharedObject compile_program(std::span<CodeInstance* const> instances, const std::string& cpu,
                             machine::ProgramInputs inputs) {
    machine::OptimizingBackend* backend = optimizing_backend();
    if (backend == nullptr) return {plugin_error(), {}};

    const CompilingScope scope;
    ImagePolicy policy(instances);
    ImageCompiler compiler(cpu);
    for (size_t first = 0; first < instances.size(); first += kFunctionsInModule) {
        const size_t count = std::min(kFunctionsInModule, instances.size() - first);
        compiler.add_module(codegen::lower_module(instances.subspan(first, count), policy));
    }
    if (std::string error = compiler.emit_objects(*backend); !error.empty()) return {std::move(error), {}};
    return compiler.link(*plugin_linker(), inputs);
}

}  // namespace juliet::jit
