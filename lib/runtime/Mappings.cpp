#include "weft/runtime/Mappings.h"

#include <algorithm>
#include <bit>
#include <mutex>

namespace weft {
namespace {

size_t spanOf(const Mapping &Box) {
  return rowOf(Box.Place, Box.Size, Box.Size.Rows * Box.Size.Slices - 1) + Box.Size.RowBytes - Box.Place.Start;
}

uintptr_t numberOf(const void *Address) { return reinterpret_cast<uintptr_t>(Address); }

bool isSameRegion(const Mapping &Old, const Mapping &New) {
  return Old.Through == New.Through && Old.Place.Start == New.Place.Start && Old.Size == New.Size;
}

} // namespace

size_t Mappings::reachAfter(size_t Reach) const {
  const auto Next = Open.lower_bound({Reach + 1});
  return Next == Open.end() ? 0 : Next->first.Reach;
}

bool Mappings::admitsWriting(const Mapping &New) const {
  const uintptr_t Start = numberOf(New.Place.Start);
  for (size_t Reach = reachAfter(0); Reach != 0; Reach = reachAfter(Reach)) {
    const auto End = Open.lower_bound({Reach, Start + spanOf(New)});
    for (auto Each = Open.lower_bound({Reach, Start - std::min(Start, Reach)}); Each != End; ++Each)
      if (const Mapping &Old = Each->second; device::overlap(Old.Place, Old.Size, New.Place, New.Size))
        return isSameRegion(Old, New);
  }
  return true;
}

bool Mappings::add(const Mapping &New) {
  const std::lock_guard Guard(Lock);
  if (New.ForWriting && !admitsWriting(New))
    return false;
  size_t &Count = Counts[New.Through];
  Open.emplace(Key{New.ForWriting ? std::bit_ceil(spanOf(New)) : 0, numberOf(New.Place.Start), numberOf(New.Through)},
               New);
  ++Count;
  return true;
}

bool Mappings::isMappedForWriting(const Mapping &Region) {
  const std::lock_guard Guard(Lock);
  const auto Found = Open.find({std::bit_ceil(spanOf(Region)), numberOf(Region.Place.Start), numberOf(Region.Through)});
  return Found != Open.end() && isSameRegion(Found->second, Region);
}

std::optional<Mapping> Mappings::remove(const MemoryObject &Through, const void *Address) {
  const std::lock_guard Guard(Lock);
  // An address does not say which of its mappings is meant. Ending one for writing refuses the least, so zero is last.
  size_t Reach = 0;
  do {
    Reach = reachAfter(Reach);
    if (const auto Found = Open.find({Reach, numberOf(Address), numberOf(&Through)}); Found != Open.end()) {
      --Counts[&Through];
      return Open.extract(Found).mapped();
    }
  } while (Reach != 0);
  return std::nullopt;
}

size_t Mappings::count(const MemoryObject &Through) {
  const std::lock_guard Guard(Lock);
  const auto Found = Counts.find(&Through);
  return Found == Counts.end() ? 0 : Found->second;
}

void Mappings::forget(const MemoryObject &Through) {
  const std::lock_guard Guard(Lock);
  if (const auto Count = Counts.extract(&Through); Count && Count.mapped() != 0)
    std::erase_if(Open, [&](const auto &Each) { return Each.second.Through == &Through; });
}

} // namespace weft
