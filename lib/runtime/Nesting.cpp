#include "weft/runtime/Nesting.h"

#include <list>
#include <new>
#include <utility>

namespace weft {
namespace {

/// Enough for any chain of Weft's own objects, and little enough for a small stack.
constexpr unsigned MaxDepth = 12;

using Backlog = std::list<std::function<void()>>;

thread_local unsigned Depth = 0;
thread_local Backlog *Postponed = nullptr; ///< Set at the greatest depth.

bool postpone(std::function<void()> &Work) try {
  Postponed->push_back(std::move(Work));
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

} // namespace

void runWithBoundedNesting(std::function<void()> Work) noexcept {
  if (Postponed && postpone(Work))
    return;
  Backlog Own;
  Backlog *const Outer = std::exchange(Postponed, ++Depth >= MaxDepth ? &Own : nullptr);
  for (Work(); !Own.empty(); Own.pop_front())
    Own.front()();
  Postponed = Outer;
  --Depth;
}

} // namespace weft
