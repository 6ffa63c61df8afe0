#include "jitlayers/plugin_loader.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/paths.h"

namespace juliet::jit {
namespace {

struct Plugin {
    machine::OptimizingBackend* backend = nullptr;
    std::string error;
    machine::Linker* linker = nullptr;
    void* library = nullptr;
};

const char* plugin_cpu = nullptr;

std::string plugin_path() { return library_folder() + "/libjuliet-llvm.so"; }

Plugin load() {
    void* library = dlopen(plugin_path().c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, machine::kPluginEntryName) : nullptr;
    if (entry == nullptr) return {nullptr, std::string("cannot load the LLVM plug-in: ") + dlerror()};
    const auto build = reinterpret_cast<uint64_t (*)()>(dlsym(library, machine::kPluginBuildName));
    if (build == nullptr || build() != machine::kPluginBuild) {
        return {nullptr, "the LLVM plug-in " + plugin_path() +
                             " comes from another build of Juliet; build or install it together with libjulia.so"};
    }
    const machine::PluginOptions options{plugin_cpu, std::getenv("JULIA_LLVM_ARGS"), wants_dump("llvm"),
                                         wants_dump("asm")};
    Plugin plugin;
    plugin.backend = reinterpret_cast<machine::PluginEntry>(entry)(options, plugin.error);
    if (plugin.backend != nullptr) {
        plugin.library = library;
        plugin.linker = reinterpret_cast<machine::LinkerEntry>(dlsym(library, machine::kLinkerEntryName))();
    }
    return plugin;
}

const Plugin& plugin() {
    static const Plugin* const loaded = new Plugin(load());
    return *loaded;
}

}  // namespace

void set_plugin_cpu(const char* cpu) { plugin_cpu = cpu; }

bool is_plugin_installed() {
    static const bool installed = !is_standalone && access(plugin_path().c_str(), R_OK) == 0;
    return installed;
}

machine::OptimizingBackend* optimizing_backend() { return plugin().backend; }

void* plugin_symbol(const char* name) { return plugin().library != nullptr ? dlsym(plugin().library, name) : nullptr; }

machine::Linker* plugin_linker() { return plugin().linker; }

const std::string& plugin_error() { return plugin().error; }

bool wants_dump(std::string_view word) {
    static const char* const list = std::getenv("JULIET_DUMP");
    return list != nullptr && ("," + std::string(list) + ",").find("," + std::string(word) + ",") != std::string::npos;
}

}  // namespace juliet::jit
