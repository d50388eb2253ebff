#pragma once

#include <functional>

namespace weft {

/// For work that may call the application back, which may ask for more of it, and so on without end. Runs it at once,
/// unless several such calls are on this thread's stack: it then runs when the innermost has done its own.
void runWithBoundedNesting(std::function<void()> Work) noexcept;

} // namespace weft
