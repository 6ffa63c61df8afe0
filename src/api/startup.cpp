#include "api/startup.h"

#include "image/image.h"
#include "interpreter/top_level.h"
#include "jitlayers/engine.h"
#include "runtime/bootstrap.h"
#include "runtime/finalizers.h"
#include "runtime/method.h"
#include "runtime/paths.h"

namespace juliet {

void start_bare_runtime() {
    TaskState* task = adopt_thread();
    install_engine();
    bootstrap_core();
    start_collector();
    task->world = latest_world();
}

bool start_runtime(const char* image) {
    TaskState* task = adopt_thread();
    install_engine();
    if (!load_image(image)) return false;
    start_collector();
    publish_well_known_values();
    task->world = latest_world();
    return true;
}

bool start_runtime_from_sources() {
    start_bare_runtime();
    if (!load_library(library_folder() + "/sysimg")) return false;
    publish_well_known_values();
    current_task()->world = latest_world();
    return true;
}

}  // namespace juliet
