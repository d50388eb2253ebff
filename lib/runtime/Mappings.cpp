#include "weft/runtime/Mappings.h"

#include <algorithm>
#include <mutex>

namespace weft {
namespace {

size_t spanOf(const Mapping &Box) {
  return rowOf(Box.Place, Box.Size, Box.Size.Rows * Box.Size.Slices - 1) + Box.Size.RowBytes - Box.Place.Start;
}

bool conflict(const Mapping &Old, const Mapping &New) {
  const bool SameRegion = Old.Through == New.Through && Old.Place.Start == New.Place.Start && Old.Size == New.Size;
  return Old.ForWriting && !SameRegion && device::overlap(Old.Place, Old.Size, New.Place, New.Size);
}

} // namespace

bool Mappings::add(const Mapping &New) {
  const auto Start = reinterpret_cast<uintptr_t>(New.Place.Start);
  const std::lock_guard Guard(Lock);
  if (New.ForWriting) {
    if (std::any_of(ByStart.lower_bound(Start - std::min(Start, LongestWritten)),
                    ByStart.lower_bound(Start + spanOf(New)),
                    [&](const auto &Old) { return conflict(Old.second, New); }))
      return false;
    LongestWritten = std::max(LongestWritten, spanOf(New));
  }
  size_t &Count = Counts[New.Through];
  ByStart.emplace(Start, New);
  ++Count;
  return true;
}

bool Mappings::remove(const MemoryObject &Through, const void *Address) {
  const std::lock_guard Guard(Lock);
  const auto [First, Last] = ByStart.equal_range(reinterpret_cast<uintptr_t>(Address));
  auto Found = Last;
  // An address does not say which of its mappings is meant. Ending one for writing refuses the least.
  for (auto Each = First; Each != Last && (Found == Last || !Found->second.ForWriting); ++Each)
    if (Each->second.Through == &Through)
      Found = Each;
  if (Found == Last)
    return false;
  ByStart.erase(Found);
  --Counts[&Through];
  return true;
}

size_t Mappings::count(const MemoryObject &Through) {
  const std::lock_guard Guard(Lock);
  const auto Found = Counts.find(&Through);
  return Found == Counts.end() ? 0 : Found->second;
}

void Mappings::forget(const MemoryObject &Through) {
  const std::lock_guard Guard(Lock);
  if (const auto Count = Counts.extract(&Through); Count && Count.mapped() != 0)
    std::erase_if(ByStart, [&](const auto &Each) { return Each.second.Through == &Through; });
}

} // namespace weft
