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
  if (Count == 1 && check::host::IsWatching) [[unlikely]]
    noteRelease();
  if (Count == 1)
    dropReference();
  return true;
}

void Object::noteCreation() { check::host::noteCreation(this, plural(), Tag == ObjectKind::Event, LastUse); }

void Object::noteRelease() { check::host::noteRelease(this); }

std::string Object::plural() const {
  switch (Tag) {
  case ObjectKind::Context: return "contexts";
  case ObjectKind::Queue:
  case ObjectKind::DeviceQueue: return "queues";
  case ObjectKind::Event: return "events";
  case ObjectKind::Memory: return "memory objects";
  case ObjectKind::Sampler: return "samplers";
  default: return "objects";
  }
}

} // namespace weft
