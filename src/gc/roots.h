// The steps of a collection that other files of the collector contribute. All threads are stopped during them.
#pragma once

#include "gc/marker.h"

namespace juliet::gc {

void add_registered_roots(Marker& marker);
void add_remembered_objects(Marker& marker);  // and watches them again
void add_scanned_memory(Marker& marker);
void add_due_finalizers(Marker& marker);

// Makes due the finalizers of unmarked objects, and adds what all finalizers need.
void find_due_finalizers(Marker& marker);

// Aborts unless every reference from an old object leads to an object and, if that is young, was remembered.
// Returns how many objects it checked.
size_t verify_heap();

// Not a step: a thread that detaches hands on its free scanned memory.
void return_scanned_cache();

}  // namespace juliet::gc
