// Records launches for which the enqueuing thread must not wait, such as those behind a user event.
#pragma once

#include "Recording.h"

#include <mutex>

namespace weft::recorder {

void watchEvents(Patch &Table);

/// Holds the lock only if the caller can wait for a launch without deadlock. No user event is made while it is held.
std::unique_lock<std::mutex> permissionToWait();

/// Enqueues the recording without blocking. The application gets an event that stands in for the kernel's, and that
/// completes once the launch is in the capture.
cl_int recordLater(Recording Job, const Command &Launch, cl_uint Count, const cl_event *Waits, cl_event *Result);

} // namespace weft::recorder
