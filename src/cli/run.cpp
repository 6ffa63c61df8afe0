// What the `juliet` program does. It is part of the library, so that the program itself is only a call.
#include "cli/run.h"

#include <alloca.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>

#include "api/julia.h"
#include "api/startup.h"
#include "cli/options.h"
#include "gc/collector.h"
#include "image/executable.h"
#include "image/image.h"
#include "interpreter/top_level.h"
#include "runtime/crash_report.h"
#include "runtime/lasting_identity.h"
#include "runtime/line_counters.h"
#include "runtime/method.h"
#include "runtime/out_of_memory.h"
#include "threading/threading.h"
#include "wasm/wasm.h"

namespace juliet {
namespace {

constexpr const char* kVersion = "juliet version 0.1.0 (Julia 1.12)";

// Interpreted frames are several times the size of compiled ones, and recursion that works in compiled code should
// work before it is compiled. The first thread's stack grows on demand up to this limit.
constexpr rlim_t kWantedStack = rlim_t{__has_feature(address_sanitizer) ? 256 : 64} << 20;

void enlarge_stack() {
    rlimit limit{};
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur >= kWantedStack) return;
    limit.rlim_cur = std::min(kWantedStack, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
}

// A stack that cannot grow because the heap has taken all addresses would crash, so it takes its own at the start.
__attribute__((noinline, no_sanitize("address"))) void claim_stack(rlim_t address_space) {
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = std::min({kWantedStack, address_space / 16, limit.rlim_max});
    if (setrlimit(RLIMIT_STACK, &limit) != 0 || !has_address_space(limit.rlim_cur)) return;
    *static_cast<volatile char*>(alloca(limit.rlim_cur - limit.rlim_cur / 16)) = 0;
}

// The settings that only a process of Juliet's own may change.
void take_over_process() {
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        claim_stack(space.rlim_cur);
        mallopt(M_ARENA_MAX, 1);  // each further arena reserves 64 MB
    } else {
        enlarge_stack();
    }
    handle_failures_of_new();
    report_crashes();
}

// Calls a function of Base with the words of the command line, and with `form` unless that is null.
int run_client(const char* function, std::span<const char* const> words, Value form = nullptr) {
    threading::watch_over_process();
    gc::Vector<Value> arguments;
    for (const char* word : words) arguments.push_back(make_string(word));
    try {
        Value start = read_global(binding_of(core.base_module, intern(function)), kLastWorld);
        Value vector = make_vector(core.string_type, arguments);
        Value status = form != nullptr ? apply_latest({start, vector, form}) : apply_latest({start, vector});
        return is_int(status) ? static_cast<int>(unbox<int64_t>(status)) : 1;
    } catch (const JuliaException&) {
        const gc::Vector<Value>& exceptions = current_task()->exceptions;
        for (size_t i = 0; i < exceptions.size(); i += 2) {
            std::fputs("ERROR: ", stderr);
            report_raw_exception(exceptions[i], exceptions[i + 1]);
        }
        return 1;
    }
}

bool set_up_threads(const char* option) {
    const std::string error = threading::configure_threads(option);
    if (!error.empty()) std::fprintf(stderr, "ERROR: %s\n", error.c_str());
    return error.empty();
}

struct Shipment {
    const char* path;
    const char* form;
    std::string (*write)(const std::string& path, const char* cpu_target);
};

std::vector<Shipment> shipments(const Options& options) {
    std::vector<Shipment> wanted = {
        {options.output_executable, "exe", write_executable},
        {options.output_library, "lib", write_library},
        {options.output_wasm, "wasm", [](const std::string& path, const char*) { return wasm::write_module(path); }}};
    std::erase_if(wanted, [](const Shipment& each) { return each.path == nullptr; });
    return wanted;
}

int ship(const Shipment& shipment, const Options& options) {
    // With this tier nothing depends on timing.
    if (!start_compiling({TierChoice::Baseline, options.engine.trace_compile})) return 1;
    if (const int status = run_client("_load_for_shipping", options.remaining, intern(shipment.form))) return status;
    std::string failure;
    if (Value exception = catching([&] { failure = shipment.write(shipment.path, options.engine.cpu_target); }))
        failure = describe(exception);
    if (!failure.empty()) std::fprintf(stderr, "ERROR: cannot write %s: %s\n", shipment.path, failure.c_str());
    return failure.empty() ? 0 : 1;
}

}  // namespace

int run_shipped_program(int argc, char** argv) {
    if (!set_up_threads(nullptr)) return 1;
    take_over_process();
    if (!start_runtime("/proc/self/exe") || !start_compiling({})) return 1;
    return run_client("_start_shipped", {argv, static_cast<size_t>(argc)});
}

extern "C" int jl_repl_entrypoint(int argc, char** argv) {
    const Options options = parse_options(argc, argv);
    if (!options.error.empty()) {
        std::fprintf(stderr, "ERROR: %s\n", options.error.c_str());
        return 1;
    }
    if (options.shows_help) return std::fputs(kUsage, stdout) < 0 ? 1 : 0;
    if (options.shows_version) return std::puts(kVersion) < 0 ? 1 : 0;

    const std::vector<Shipment> wanted = shipments(options);
    if (wanted.size() + (options.output_image != nullptr ? 1 : 0) > 1) {
        std::fputs("ERROR: only one --output option can be given\n", stderr);
        return 1;
    }
    if (const char* tool = options.measuring_option; tool != nullptr && (options.output_image || !wanted.empty())) {
        std::fprintf(stderr, "ERROR: %s cannot be given with an --output option\n", tool);
        return 1;
    }
    if (!set_up_threads(options.threads)) return 1;

    take_over_process();
    gc::set_stress(options.gc_stress);
    heap_is_reproducible = options.output_image != nullptr || !wanted.empty();
    // The image's code has no counters, so the library is lowered again.
    if (options.counts_library_lines) counted_files = FileSelection{};
    const bool loads_sources = options.loads_sources || options.counts_library_lines;
    if (!(loads_sources ? start_runtime_from_sources() : start_runtime(options.image))) return 1;
    if (options.heap_size_hint != 0) gc::set_heap_size_hint(options.heap_size_hint);
    if (!wanted.empty()) return ship(wanted[0], options);
    if (options.output_image == nullptr) {
        if (!start_compiling(options.engine)) return 1;
        return run_client("_start", options.remaining);
    }
    // An image gets all that was compiled. With this tier that is all that runs, whatever the timing.
    if (!options.omits_native_code && !start_compiling({TierChoice::Baseline, options.engine.trace_compile})) return 1;
    if (const int status = run_client("_start", options.remaining)) return status;
    return save_image({options.output_image, options.engine.cpu_target, !options.omits_native_code}) ? 0 : 1;
}

}  // namespace juliet
