// The background thread on which LLVM runs, one job after another. It starts with the first job, loads the plug-in,
// and never touches the heap. Its stack is large, which a task's is not, so jobs that are waited for run there too.
#pragma once

#include "jitlayers/job.h"

namespace juliet::jit {

// If the job fails, its functions keep the code that they have, and the first failure is reported as a warning.
// The job that running code asked for last goes first.
void optimize_later(Job job);

// Gives an error, or an empty string.
std::string optimize_now(Job job);

}  // namespace juliet::jit
