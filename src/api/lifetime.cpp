// Starting and stopping as a guest, and the well-known values.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "api/host_call.h"
#include "api/startup.h"
#include "interpreter/top_level.h"
#include "jitlayers/engine.h"

using namespace juliet;

#define JULIET_DEFINE(name, Name) jl_datatype_t* jl_##name##_type;
JL_CORE_TYPES_(JULIET_DEFINE)
#undef JULIET_DEFINE
jl_datatype_t* jl_voidpointer_type;
jl_value_t *jl_nothing, *jl_true, *jl_false, *jl_emptytuple, *jl_array_any_type;
jl_module_t *jl_main_module, *jl_base_module, *jl_core_module;

void juliet::publish_well_known_values() {
#define JULIET_SET(name, Name) jl_##name##_type = HostValue{core_global(intern(#Name))};
    JL_CORE_TYPES_(JULIET_SET)
#undef JULIET_SET
    jl_voidpointer_type = HostValue{core.void_pointer_type};
    jl_nothing = HostValue{core.nothing};
    jl_true = HostValue{core.true_value};
    jl_false = HostValue{core.false_value};
    jl_emptytuple = HostValue{core.empty_tuple};
    jl_array_any_type = HostValue{core.any_vector_type};
    jl_base_module = HostValue{core.base_module};
    jl_core_module = HostValue{core.core_module};
    jl_main_module = HostValue{core.main_module};
}

// The API has no way to report that the runtime cannot start.
void jl_init_with_image_file(const char* bin_folder, const char* image) {
    if (jl_is_initialized() != 0) return;
    std::string path = image != nullptr ? image : "";
    if (bin_folder != nullptr && !path.empty() && path[0] != '/') path = std::string(bin_folder) + "/" + path;
    if (!start_runtime(path.empty() ? nullptr : path.c_str())) std::exit(1);
    start_compiling({});
    if (Value failure = catching([] { apply_latest({base_global("_start_as_guest")}); })) {
        std::fprintf(stderr, "ERROR: Juliet cannot start: %s\n", describe(failure).c_str());
        std::exit(1);
    }
    gc::step_outside();
}

void jl_init() { jl_init_with_image_file(nullptr, nullptr); }

int jl_is_initialized() { return jl_main_module != nullptr ? 1 : 0; }

void jl_atexit_hook(int status) {
    if (jl_is_initialized() == 0) return;
    std::fflush(stdout);
    host_evaluation([&] { return apply_latest({base_global("finish_process"), box_int(status)}); });
}

void jl_exit(int status) {
    jl_atexit_hook(status);
    std::fflush(nullptr);
    _exit(status);
}

void jl_set_ARGS(int argc, char** argv) {
    host_call([&] {
        gc::Vector<Value> words;
        for (int i = 0; i < argc; ++i) words.push_back(make_string(argv[i]));
        return apply({base_global("copy!"), base_global("ARGS"), make_vector(core.string_type, words)});
    });
}

const char* jl_ver_string() { return JULIA_VERSION_STRING; }

void* jl_adopt_thread() { return ForeignEntry().task(); }
