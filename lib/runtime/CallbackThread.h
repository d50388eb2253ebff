// Event callbacks run in order on a thread of their own. So a slow one holds up no worker, none runs under a lock that
// the application holds while it waits, and a chain of them does not deepen any stack.
#pragma once

#include "weft/runtime/Event.h"

namespace weft {

/// Throws ApiError if the thread cannot be started.
void startCallbackThread();

/// Says that so many callbacks are about to be posted. It comes before the change of status that they report.
void announceCallbacks(size_t Count) noexcept;
void postCallbacks(std::list<EventCallback> Due) noexcept;

/// Gives the callbacks announced so far a moment to finish. The specification does not promise that they have when a
/// wait returns, but many applications count on it.
void awaitCallbacksBriefly() noexcept;

/// Makes the call on this thread. Refuses inside another callback, so that a chain of them moves to their own thread.
bool callBackAtOnce(const EventCallback::Body &Function, Event &Subject, cl_int Status);

} // namespace weft
