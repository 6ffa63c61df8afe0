// The two ways out of a program that is stuck: Ctrl-C, and the report of a deadlock. Both run on the main thread.
#pragma once

namespace juliet::threading {

bool interrupt_can_wake_main_task();
void interrupt_main_task();  // if it can

// Throws `Base.DeadlockError` in the main task.
void report_deadlock();

}  // namespace juliet::threading
