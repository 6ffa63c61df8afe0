#include "cli/options.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string_view>

namespace juliet {

const char* const kUsage = R"(Usage: juliet [options] [--] [program.jl] [arguments...]

With no program and no expression, a terminal gets the REPL; otherwise the program is read from standard input.

  -e, --eval EXPR          evaluate EXPR
  -E, --print EXPR         evaluate EXPR and show its value
  -L, --load FILE          load FILE first
      --project[=DIR]      use the project in DIR, or by default the nearest one at or above the working directory
  -i, --interactive        start the REPL after the program
  -q, --quiet              start the REPL without its banner
      --banner=WHICH       the REPL's banner: yes, no, short or auto
      --color=WHEN         colour the output: yes, no or auto
      --history-file=no    neither read nor save the REPL's history
      --startup-file=no    do not load config/startup.jl from the first depot
      --depwarn=WHAT       what using something deprecated gives: no warning (no), a warning (yes) or an error
      --check[=performance]
                           do not run the program, but report what is sure to fail in it, or also what is slow
      --check-bounds=WHEN  yes ignores every @inbounds, no assumes one throughout your code, and auto does neither
      --inline=no          inline no function of your code, and nothing into it
      --math-mode=ieee     ignore @fastmath in your code
  -O, --optimize[=LEVEL]   0 and 1 never use LLVM; 2 and 3 optimise fully
      --compile=WHAT       no and min mean --tier=interpret; yes and all compile as usual
      --sysimage-native-code=no
                           compile the library again, in place of using the system image's code
      --compiled-modules=WHAT, --pkgimages=WHAT, -g LEVEL
                           accepted and without effect: packages always load from source, and lines are always known
      --code-coverage[=WHICH]
                           count how often lines run, in FILE.PID.cov beside each source: user, all, @PATH or none
      --code-coverage=FILE.info
                           write the counts to this LCOV file
      --track-allocation[=WHICH]
                           count the bytes that lines allocate, in FILE.PID.mem: user, all, @PATH or none
      --profile=FILE.svg   sample the whole run, and draw it as a flame graph
  -t, --threads N[,M]      run tasks on N threads, and interactive ones on M; either may be auto
      --tier=TIER          run all code outside the system image in one tier: interpret, baseline or llvm
      --trace-compile=OUT  list what is compiled, with tier and time, on stderr or in a file
  -J, --sysimage FILE      start from this system image
      --output-sysimage FILE
                           run the program, then save all that it defined and compiled as a system image
      --no-native-code     save the image without compiling anything
      --no-sysimage        start from the library's sources
      --output-exe FILE    run the program's top level, then write an executable that calls its @main
      --output-lib FILE    the same for a shared library of its Base.@ccallable functions, with a C header
      --output-wasm FILE   the same for a WebAssembly module, with a loader for JavaScript
  -C, --cpu-target NAME    generate code for this processor
      --heap-size-hint=SIZE
                           collect more often as the heap nears SIZE, such as 500M or 2G
      --gc-stress=N        collect every N allocations, and verify the heap
  -v, --version            print the version
  -h, --help               print this text
)";

namespace {

struct RuntimeOption {
    std::string_view name;
    char letter;
    bool (*set)(Options& options, const char* value);  // false if the value is invalid
    const char* expected;
};

bool set_tier(Options& options, const char* value) {
    const std::string_view name = value;
    if (name == "interpret") options.engine.tier = TierChoice::Interpret;
    if (name == "baseline") options.engine.tier = TierChoice::Baseline;
    if (name == "llvm") options.engine.tier = TierChoice::Llvm;
    return name == "interpret" || name == "baseline" || name == "llvm";
}

bool set_heap_size_hint(Options& options, const char* value) {
    char* end = nullptr;
    double size = std::strtod(value, &end);
    std::string_view unit = end;
    if (unit.ends_with('B') || unit.ends_with('b')) unit.remove_suffix(1);
    if (unit == "%") {
        size *= static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 100;
    } else if (!unit.empty()) {
        const size_t letter = std::string_view("KkMmGgTt").find(unit[0]);
        if (unit.size() > 1 || letter == std::string_view::npos) return false;
        size *= static_cast<double>(uint64_t{1024} << letter / 2 * 10);
    }
    options.heap_size_hint = size >= 1 && size < 0x1p62 ? static_cast<uint64_t>(size) : 0;
    return options.heap_size_hint > 0;
}

bool set_gc_stress(Options& options, const char* value) {
    const std::string_view text = value;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), options.gc_stress);
    return error == std::errc() && end == text.end() && options.gc_stress > 0;
}

template <const char* EngineOptions::* Member>
bool set_engine_text(Options& options, const char* value) {
    options.engine.*Member = value;
    return *value != '\0';
}

template <const char* Options::* Member>
bool set_text(Options& options, const char* value) {
    options.*Member = value;
    return *value != '\0';
}

constexpr RuntimeOption kRuntimeOptions[] = {
    {"--sysimage", 'J', set_text<&Options::image>, "a file name"},
    {"--output-sysimage", 0, set_text<&Options::output_image>, "a file name"},
    {"--output-exe", 0, set_text<&Options::output_executable>, "a file name"},
    {"--output-lib", 0, set_text<&Options::output_library>, "a file name"},
    {"--output-wasm", 0, set_text<&Options::output_wasm>, "a file name"},
    {"--threads", 't', set_text<&Options::threads>, "a number of threads"},
    {"--tier", 0, set_tier, "interpret, baseline or llvm"},
    {"--heap-size-hint", 0, set_heap_size_hint, "a size such as 500M, 2G or 50%"},
    {"--gc-stress", 0, set_gc_stress, "a positive number of allocations"},
    {"--trace-compile", 0, set_engine_text<&EngineOptions::trace_compile>, "stderr or a file name"},
    {"--cpu-target", 'C', set_engine_text<&EngineOptions::cpu_target>, "the name of a processor"},
};

// The library's options whose value is the next word, which must not be taken for the program's name.
constexpr std::string_view kLibraryOptionsWithValues[] = {"-e",
                                                          "--eval",
                                                          "-E",
                                                          "--print",
                                                          "-L",
                                                          "--load",
                                                          "--startup-file",
                                                          "--history-file",
                                                          "--banner",
                                                          "--color",
                                                          "--check-bounds",
                                                          "--depwarn",
                                                          "--compile",
                                                          "--compiled-modules",
                                                          "--pkgimages",
                                                          "--inline",
                                                          "--min-optlevel",
                                                          "--sysimage-native-code",
                                                          "--profile",
                                                          "--math-mode"};

// What the library's options mean for the runtime's start. The library checks them, and follows them otherwise.
class Implications {
public:
    void note(std::string_view word, std::string_view next) {
        const size_t equals = word.find('=');
        const bool is_short = word[1] != '-';
        const std::string_view name = word.substr(0, is_short ? 2 : equals);
        const std::string_view value = word.substr(std::min(name.size() + (is_short ? 0 : 1), word.size()));
        const std::string_view required = value.empty() ? next : value;
        if (name == "-O" || name == "--optimize") is_quick_ = value == "0" || value == "1";
        if (name == "--min-optlevel") must_optimize_ = required == "2" || required == "3";
        if (name == "--compile") interprets_ = required == "no" || required == "min";
        if ((name == "--code-coverage" || name == "--track-allocation" || name == "--profile") && value != "none")
            measuring_option_ = word.data();
        if (name != "--code-coverage") return;
        if (value.ends_with(".info") && !value.starts_with('@')) {
            if (coverage_ == "none") coverage_ = "all";
        } else {
            coverage_ = value;
        }
    }

    void apply(Options& options) const {
        if (options.engine.tier == TierChoice::Automatic && interprets_) options.engine.tier = TierChoice::Interpret;
        options.engine.uses_llvm = !is_quick_ || must_optimize_;
        options.measuring_option = measuring_option_;
        options.counts_library_lines = coverage_ == "all" && options.image == nullptr;
    }

private:
    bool is_quick_ = false;
    bool must_optimize_ = false;
    bool interprets_ = false;
    const char* measuring_option_ = nullptr;
    std::string_view coverage_ = "none";
};

const RuntimeOption* runtime_option(std::string_view word) {
    for (const RuntimeOption& option : kRuntimeOptions) {
        if (word.substr(0, word.find('=')) == option.name || word[1] == option.letter) return &option;
    }
    return nullptr;
}

// The value in `--name=value` or `-Xvalue`; null if it is the next word.
const char* attached_value(std::string_view word) {
    const size_t start = word[1] == '-' ? word.find('=') + 1 : (word.size() > 2 ? 2 : 0);
    return start == 0 ? nullptr : word.data() + start;
}

}  // namespace

Options parse_options(int argc, char** argv) {
    Options options;
    Implications implications;
    int i = 1;
    for (; i < argc && options.error.empty(); ++i) {
        const std::string_view word = argv[i];
        if (word.size() < 2 || word[0] != '-' || word == "--") break;
        if (word == "-h" || word == "--help") {
            options.shows_help = true;
        } else if (word == "-v" || word == "--version") {
            options.shows_version = true;
        } else if (word == "--no-sysimage") {
            options.loads_sources = true;
        } else if (word == "--no-native-code") {
            options.omits_native_code = true;
        } else if (const RuntimeOption* option = runtime_option(word)) {
            const char* value = attached_value(word);
            if (value == nullptr) value = i + 1 < argc ? argv[++i] : "";
            if (!option->set(options, value)) {
                options.error = std::string(option->name) + " needs " + option->expected + ", not \"" + value + "\"";
            }
        } else {
            options.remaining.push_back(argv[i]);
            implications.note(word, i + 1 < argc ? argv[i + 1] : "");
            const auto* end = std::end(kLibraryOptionsWithValues);
            if (std::find(std::begin(kLibraryOptionsWithValues), end, word) != end && i + 1 < argc) {
                options.remaining.push_back(argv[++i]);
            }
        }
    }
    implications.apply(options);
    options.remaining.insert(options.remaining.end(), argv + std::min(i, argc), argv + argc);
    return options;
}

}  // namespace juliet
