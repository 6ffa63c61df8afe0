#include "runtime/foreign/foreign_entry.h"

#include "gc/host_roots.h"
#include "runtime/method.h"

namespace juliet {
namespace {

struct Adoption {
    Adoption() {
        adopt_thread()->world = latest_world();
        gc::step_outside();
    }
    ~Adoption() {
        gc::detach_thread();
        set_current_task(nullptr);
    }
    Adoption(const Adoption&) = delete;
    Adoption& operator=(const Adoption&) = delete;
};

TaskState* task_of_this_thread() {
    if (current_task() == nullptr) {
        thread_local const Adoption adoption;
    }
    return current_task();
}

}  // namespace

ForeignEntry::ForeignEntry() : task_(task_of_this_thread()), came_from_outside_(!gc::is_running()) {}

}  // namespace juliet
