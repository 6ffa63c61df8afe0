#include "api/startup.h"

#include <cstdlib>

#include "interpreter/top_level.h"
#include "jitlayers/engine.h"
#include "runtime/bootstrap.h"
#include "runtime/method.h"
#include "runtime/paths.h"

namespace juliet {

void start_bare_runtime() {
    TaskState* task = adopt_thread();
    install_engine();
    bootstrap_core();
    task->world = latest_world();
}

bool start_runtime() {
    start_bare_runtime();
    if (!load_library(library_folder() + "/sysimg")) return false;
    current_task()->world = latest_world();
    return true;
}

}  // namespace juliet
