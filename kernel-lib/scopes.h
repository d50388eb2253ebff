#pragma once

#include "overloads.h"

// Whether work-items of that scope may run on different threads.
HELPER bool spans_threads(memory_scope scope) {
  return scope == memory_scope_device || scope == memory_scope_all_svm_devices;
}
