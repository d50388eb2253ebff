#include "weft/runtime/Object.h"

#include "weft/runtime/Nesting.h"

namespace weft {

// A store to a dying object is dead code unless it is volatile. It catches most uses of a released handle.
Object::~Object() { *static_cast<volatile ObjectKind *>(&Tag) = ObjectKind::Destroyed; }

void Object::destroy() {
  runWithBoundedNesting([this] { delete this; });
}

bool Object::releaseForApplication() {
  uint32_t Count = ApplicationReferences.load(std::memory_order_relaxed);
  do {
    if (Count == 0)
      return false;
  } while (!ApplicationReferences.compare_exchange_weak(Count, Count - 1, std::memory_order_acq_rel));
  if (Count == 1)
    dropReference();
  return true;
}

} // namespace weft
