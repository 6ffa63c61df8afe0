// What a process that is Juliet's own prints when foreign or unsafe code crashes it. A host's signals are left alone.
#pragma once

namespace juliet {

// The process still dies of the signal, after the report.
void report_crashes();

// Gives the calling thread a stack to report from when its own has run out. Does nothing unless crashes are reported.
void add_stack_for_crash_report();

}  // namespace juliet
