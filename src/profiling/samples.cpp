// Keeps samples for the `Profile` library, which sees each distinct frame as a number from 1.
//
// There are two users. `@profile` keeps each sample, up to a limit. `--profile` keeps only how often each stack was
// seen, so it covers a run of any length, and a program that clears its own samples takes nothing from it.
#include <cxxabi.h>
#include <dlfcn.h>

#include <optional>
#include <system_error>

#include "jitlayers/code_map.h"
#include "profiling/sampler.h"
#include "runtime/code_info.h"
#include "runtime/native.h"

namespace juliet::profiling {
namespace {

using Kind = SampledFrame::Kind;
using Words = std::vector<uint64_t>;

constexpr uint64_t kAwake = 1;

struct Store {
    std::mutex mutex;  // held only around operations that neither allocate objects nor poll
    std::map<SampledFrame, uint64_t> numbers;
    std::vector<SampledFrame> frames;

    size_t profiled_calls = 0;
    size_t most_words = 0;
    bool is_full = false;
    Words samples;  // each is its frames, thread, task, time, `kAwake`, and two zeros

    bool covers_run = false;
    std::map<Words, uint64_t> stack_counts;

    void add(const Sample& sample) {
        const std::lock_guard lock(mutex);
        Words words;
        for (const SampledFrame& frame : sample.frames) {
            const auto [entry, is_new] = numbers.try_emplace(frame, frames.size() + 1);
            if (is_new) frames.push_back(frame);
            words.push_back(entry->second);
        }
        if (covers_run) ++stack_counts[words];
        if (profiled_calls == 0) return;
        words.insert(words.end(), {static_cast<uint64_t>(sample.thread), sample.task, sample.time, kAwake, 0, 0});
        is_full = is_full || samples.size() + words.size() > most_words;
        if (!is_full) samples.insert(samples.end(), words.begin(), words.end());
    }
};

Store& store() {
    static auto* const instance = new Store;
    return *instance;
}

template <class Action>
auto with_store(Action action) {
    const std::lock_guard lock(store().mutex);
    return action(store());
}

RuntimeLock sampler_lock;
Sampler* sampler = nullptr;
size_t sampler_users = 0;

// Later users get the interval of the first.
void use_sampler(int64_t nanoseconds) {
    std::string failure;
    try {
        const std::lock_guard guard(sampler_lock);
        if (sampler_users == 0)
            sampler = new Sampler(std::chrono::nanoseconds(nanoseconds), [](const Sample& each) { store().add(each); });
        ++sampler_users;
    } catch (const std::system_error& error) {
        failure = error.what();
    }
    if (!failure.empty()) throw_error("cannot start the profiler: " + failure);
}

void release_sampler() {
    const std::lock_guard guard(sampler_lock);
    if (--sampler_users == 0) delete sampler;
}

// Without a name for the function, the library's stands in.
SourceFrame describe_native(uintptr_t address) {
    Dl_info info{};
    if (dladdr(reinterpret_cast<void*>(address), &info) == 0) return {"unknown"_sym, ""_sym, -1, false, core.nothing};
    const std::string_view path = info.dli_fname;
    Symbol* library = intern(path.substr(path.rfind('/') + 1));
    if (info.dli_sname == nullptr) return {library, library, -1, false, core.nothing};
    char* demangled = abi::__cxa_demangle(info.dli_sname, nullptr, nullptr, nullptr);
    const std::string name = demangled != nullptr ? demangled : info.dli_sname;
    std::free(demangled);
    return {intern(name), library, -1, false, core.nothing};
}

// Gives what kind of code the frame runs.
const char* describe_sampled(const SampledFrame& frame, gc::Vector<SourceFrame>& frames) {
    switch (frame.kind) {
        case Kind::Interpreted: {
            auto* instance = static_cast<MethodInstance*>(frame.object);
            describe_statement(instance->source, frame.where, instance, frames);
            return "interpreter";
        }
        case Kind::TopLevel:
            frames.push_back({"top-level scope"_sym, static_cast<Symbol*>(frame.object),
                              static_cast<int64_t>(frame.where), false, core.nothing});
            return "interpreter";
        case Kind::Compiling:
        case Kind::Collecting:
            frames.push_back({frame.kind == Kind::Compiling ? "compilation"_sym : "garbage collection"_sym, ""_sym, -1,
                              false, core.nothing});
            return "runtime";
        default: break;
    }
    const bool is_interrupted = frame.kind == Kind::Interrupted;
    const uintptr_t address = is_interrupted ? frame.where : frame.where - 1;
    if (const char* tier = jit::describe_instruction(address, is_interrupted, frames)) return tier;
    frames.push_back(describe_native(address));
    return "native";
}

}  // namespace

JULIET_NATIVE(void, juliet_profile_start, (int64_t nanoseconds, size_t most_words)) {
    use_sampler(nanoseconds);
    with_store([&](Store& all) {
        ++all.profiled_calls;
        all.most_words = most_words;
    });
}

// Follows a start that did not throw.
JULIET_NATIVE(void, juliet_profile_stop, ()) {
    release_sampler();
    with_store([](Store& all) { --all.profiled_calls; });
}

JULIET_NATIVE(bool, juliet_profile_is_running, ()) {
    return with_store([](Store& all) { return all.profiled_calls != 0; });
}

JULIET_NATIVE(bool, juliet_profile_is_full, ()) {
    return with_store([](Store& all) { return all.is_full; });
}

JULIET_NATIVE(void, juliet_profile_clear, ()) {
    with_store([](Store& all) {
        all.samples = Words();
        all.is_full = false;
    });
}

JULIET_NATIVE(Value, juliet_profile_samples, ()) {
    return make_blob<uint64_t>(with_store([](Store& all) { return all.samples; }));
}

JULIET_NATIVE(void, juliet_profile_run, (int64_t nanoseconds)) {
    use_sampler(nanoseconds);
    with_store([](Store& all) { all.covers_run = true; });
}

// Gives the bytes of words: for each stack its count, its frames and a zero.
JULIET_NATIVE(Value, juliet_profile_finish_run, ()) {
    release_sampler();
    return make_blob<uint64_t>(with_store([](Store& all) {
        all.covers_run = false;
        Words words;
        for (const auto& [stack, count] : all.stack_counts) {
            words.push_back(count);
            words.insert(words.end(), stack.begin(), stack.end());
            words.push_back(0);
        }
        return words;
    }));
}

// Gives `svec(kind of code, frames...)`, innermost first, each as `juliet_backtrace_frames` gives it.
JULIET_NATIVE(Value, juliet_profile_frames, (uint64_t number)) {
    const std::optional<SampledFrame> frame = with_store([&](Store& all) {
        return number - 1 < all.frames.size() ? std::optional(all.frames[number - 1]) : std::nullopt;
    });
    gc::Vector<SourceFrame> frames;
    gc::Vector<Value> items{intern(frame ? describe_sampled(*frame, frames) : "native")};
    for (const SourceFrame& each : frames) {
        items.push_back(make_svec({each.function, each.file, box_int(each.line), box_bool(each.is_inlined),
                                   each.origin != nullptr ? each.origin : core.nothing}));
    }
    return make_svec(items);
}

}  // namespace juliet::profiling
