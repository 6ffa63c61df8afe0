// A lowered module on its way to running code. Making a job touches the heap; running it does not.
#pragma once

#include "codegen/backend.h"
#include "codegen/ssa/lower.h"
#include "jitlayers/profile.h"

namespace juliet::jit {

class Job {
public:
    // Resolves the symbols, and keeps their objects alive. The first function goes to `continuation`, if there is one.
    // `started` is when work on it began, as `now` gives it.
    Job(codegen::LoweredModule lowered, Stage stage, double started, Continuation* continuation = nullptr);

    [[nodiscard]] size_t size() const;  // in instructions
    // When running code last asked for the result, as `now` gives it. 0 if it is unlikely to be asked for again.
    [[nodiscard]] double last_wanted() const;

    // Compiles the module and points the entry slots at it. Gives an error, or an empty string.
    std::string run(machine::Backend& backend, const char* tier);

private:
    struct Target {
        Profile* profile;
        EntrySlot* slot;
        uint32_t specialized;
        uint32_t boxed;
        const SimpleVector* sources;
        std::string signature;  // only while tracing
    };

    void publish(const Target& target, const machine::CompiledModule& compiled) const;

    machine::Module module_;
    std::vector<void*> addresses_;
    std::vector<Target> targets_;
    Stage stage_;
    Continuation* continuation_;
    double milliseconds_;
};

double now();  // in milliseconds

// From now on each job lists its functions on "stderr" or in the file of that name. False if that cannot be opened.
bool trace_compilation(const char* destination);
void trace_compilation_for_now(bool begins);  // on standard error, unless there is a destination

}  // namespace juliet::jit
