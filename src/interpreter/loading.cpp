// Evaluating source files: users' through `include`, and the library's when there is no system image.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "frontend/parser.h"
#include "interpreter/top_level.h"
#include "runtime/method.h"
#include "runtime/native.h"

namespace juliet {
namespace {

// The library's sources while they are loaded. File names are kept relative to `root`, so that an image does not
// depend on where it was built.
struct LibraryLoad {
    std::string root;
    std::string folder;  // of the file being loaded, with a final slash
    bool keeps_going = false;
    bool has_failed = false;
};

LibraryLoad& library_load() {
    static LibraryLoad load;
    return load;
}

[[noreturn]] void throw_parse_error(const std::string& message) {
    Value convert = core.base_module != nullptr ? find_global(core.base_module, "_syntax_error"_sym) : nullptr;
    if (convert == nullptr) throw_error(message);
    throw_value(apply_latest({convert, make_string(message)}));
}

// Statements before a syntax error run first.
template <class Evaluate>
Value evaluate_text(std::string_view text, LoweringOptions& position, Evaluate evaluate_statement) {
    const ParseResult parsed = parse(text, position.file, ParseRule::All);
    Value result = core.nothing;
    if (const auto* statements = as<Expr>(parsed.tree)) {
        for (Value statement : statements->values()) result = evaluate_statement(statement);
    }
    if (parsed.error.empty()) return result;
    position.line = parsed.error_line;
    throw_parse_error(parsed.error);
}

std::string read_file(const std::string& path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) throw_error("cannot open " + path + ": " + std::strerror(errno));
    std::string text;
    char buffer[1 << 14];
    while (const size_t count = std::fread(buffer, 1, sizeof(buffer), file)) text.append(buffer, count);
    const bool failed = std::ferror(file) != 0;
    std::fclose(file);
    if (failed) throw_error("cannot read " + path);
    return text;
}

std::string without_parent_steps(std::string path) {
    for (size_t step = path.find("/../"); step != std::string::npos && step > 0; step = path.find("/../")) {
        const size_t start = path.rfind('/', step - 1) + 1;  // 0 if there is no earlier slash
        path.erase(start, step + 4 - start);
    }
    return path;
}

// The innermost file reports a failure, since it knows the line.
template <class Step>
Value run_library_step(const LoweringOptions& position, Step step) {
    LibraryLoad& load = library_load();
    TaskState* task = current_task();
    const size_t depth = exception_depth(task);
    try {
        return step();
    } catch (const JuliaException&) {
        if (!load.has_failed) {
            std::fprintf(stderr, "error while loading %s:%ld: ", position.file->c_str(), position.line);
            report_raw_exception(current_exception(task), task->exceptions.back());
        }
        load.has_failed = !load.keeps_going;
        if (load.has_failed) throw;
    }
    pop_exceptions(task, depth);
    return core.nothing;
}

Value load_library_file(Module* module, std::string_view name) {
    LibraryLoad& load = library_load();
    const std::string path = without_parent_steps(load.folder + std::string(name));
    const std::string text = read_file(load.root + "/" + path);
    std::string outer = std::exchange(load.folder, path.substr(0, path.rfind('/') + 1));
    LoweringOptions position{intern(path), 1};
    library_sources()->push(position.file);
    Value result = run_library_step(position, [&] {
        return evaluate_text(text, position, [&](Value statement) {
            return run_library_step(position, [&] { return evaluate(module, statement, position); });
        });
    });
    load.folder = std::move(outer);
    return result;
}

}  // namespace

void report_raw_exception(Value exception, Value backtrace) {
    constexpr size_t kFramesShown = 12;
    std::fprintf(stderr, "%s\n", describe(exception).c_str());
    const gc::Vector<SourceFrame> frames = backtrace_frames(backtrace);
    for (size_t i = 0; i < frames.size() && i < kFramesShown; ++i) {
        if (frames[i].function == "include"_sym) break;
        std::fprintf(stderr, "    %s at %s:%ld\n", frames[i].function->c_str(), frames[i].file->c_str(),
                     frames[i].line);
    }
}

List* library_sources() { return lasting_list("library_sources"_sym, make_list); }

bool load_library(const std::string& folder) {
    library_load() = {folder, "", std::getenv("JULIET_BOOT_KEEP_GOING") != nullptr, false};
    const LoweringOptions position{intern(folder), 0};
    const auto load = [] {
        load_library_file(core.core_module, "core/boot.jl");
        load_library_file(core.main_module, "base/Base.jl");
        add_standard_definitions(core.main_module);
        modules_with_initializers()->count = 0;  // the library sets itself up on first use, not at every start
        return core.nothing;
    };
    return catching([&] { run_library_step(position, load); }) == nullptr;
}

JULIET_NATIVE(Value, juliet_include_file, (Value module, Value path)) {
    return load_library_file(expect<Module>(module, "include"), expect<String>(path, "include")->view());
}

// The `LoadError` takes the place of the exception, and so keeps its backtrace.
JULIET_NATIVE(Value, juliet_include, (Value module, Value text, Value file)) {
    auto* into = expect<Module>(module, "include");
    String* name = is<Symbol>(file) ? make_string(static_cast<Symbol*>(file)->view()) : expect<String>(file, "include");
    LoweringOptions position{intern(name->view()), 1};
    try {
        return evaluate_text(expect<String>(text, "include")->view(), position,
                             [&](Value statement) { return evaluate(into, statement, position); });
    } catch (const JuliaException&) {
        gc::Vector<Value>& exceptions = current_task()->exceptions;
        Value& exception = exceptions[exceptions.size() - 2];
        exception = make_struct(static_cast<DataType*>(core_global("LoadError"_sym)),
                                {name, box_int(position.line), exception});
        throw;
    }
}

}  // namespace juliet
