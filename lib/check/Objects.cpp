#include "Objects.h"

#include "weft/abi/Checks.h"

#include <algorithm>

namespace weft::check {

using abi::ObjectKind;

Objects::Objects(const abi::CheckTable &Table, const Arguments &Given, const abi::Launch &Record)
    : Table(Table), Given(Given) {
  const auto Add = [&](const Extent &Memory, bool IsReadOnly) -> abi::ObjectBounds & {
    const bool Refuses = (IsReadOnly || Memory.IsReadOnly) && abi::includes(Table.Checks, abi::Check::ReadOnly);
    return Bounds.emplace_back(abi::ObjectBounds{Memory.Start, Memory.Size, Refuses ? 0 : Memory.Size});
  };
  for (const abi::ObjectDescription &Object : Table.Objects) {
    if (Object.Kind == ObjectKind::Unknown) {
      Add({.Start = abi::LowestAddress, .Size = abi::AddressLimit - abi::LowestAddress}, false);
    } else if (Object.hasFixedSize()) {
      const uint64_t Start = reinterpret_cast<uintptr_t>(Record.ProgramVariables) + Object.Position;
      Add({.Start = Start, .Size = Object.Size}, Object.IsReadOnly).ShadowDistance = Object.HasShadow ? Object.Size : 0;
    } else {
      const Argument &Own = Given.ByIndex[Object.Position];
      abi::ObjectBounds &Added = Add(Own.Object, Object.IsReadOnly);
      Added.ArgumentOffset = Object.Kind == ObjectKind::Buffer ? Own.Value - Own.Object.Start : 0;
      Added.ShadowDistance = Object.HasShadow && Object.isLocal() ? Record.LocalArgumentBytes : 0;
    }
  }
  for (const Extent &Allocation : Given.Allocations)
    Add(Allocation, false);
}

bool Objects::isReachableByAddress(uint32_t Object) const {
  const ObjectKind Kind = description(Object).Kind;
  return Object >= Table.Objects.size() || Kind == ObjectKind::Buffer || Kind == ObjectKind::ProgramVariable;
}

bool Objects::isOfHost(uint32_t Object) const {
  const ObjectKind Kind = description(Object).Kind;
  return (Object >= Table.Objects.size() || Kind == ObjectKind::Buffer || Kind == ObjectKind::Image) &&
         Bounds[Object].Size != 0 && Bounds[Object].Address != abi::LowestAddress;
}

const Extent &Objects::extentOf(uint32_t Object) const {
  return Object < Table.Objects.size() ? Given.ByIndex[Table.Objects[Object].Position].Object
                                       : Given.Allocations[Object - Table.Objects.size()];
}

uint32_t Objects::touchesOf(uint32_t Object) const {
  return description(Object).Touches | (isReachableByAddress(Object) ? Table.Objects[abi::UnknownObject].Touches : 0);
}

uint32_t Objects::locate(uint64_t Address) const {
  // Allocations lie apart, so one that ends here is the pointer's own.
  const auto After = std::ranges::upper_bound(Given.Allocations, Address, {}, &Extent::Start);
  if (After != Given.Allocations.begin() && Address - After[-1].Start <= After[-1].Size)
    return Table.Objects.size() + (After - Given.Allocations.begin()) - 1;
  // Of a buffer and its part, the pointer may have come from either.
  uint32_t Largest = abi::UnknownObject;
  for (uint32_t Object = 0; Object < Table.Objects.size(); ++Object)
    if (isReachableByAddress(Object) && Address - Bounds[Object].Address < Bounds[Object].Size &&
        (Largest == abi::UnknownObject || Bounds[Object].Size > Bounds[Largest].Size))
      Largest = Object;
  return Largest;
}

std::string Objects::spell(uint32_t Object) const {
  const abi::ObjectDescription &Described = description(Object);
  const bool HasSize = Bounds[Object].Size != 0 && Bounds[Object].Address != abi::LowestAddress;
  const std::string Size = HasSize ? " of " + std::to_string(Bounds[Object].Size) + " bytes" : "";
  if (Object >= Table.Objects.size())
    return Given.Allocations[Object - Table.Objects.size()].Noun + Size;
  if (!Described.hasFixedSize())
    return "the argument " +
           (Described.Name.empty() ? std::to_string(Described.Position) : '\'' + Described.Name + '\'') + ", " +
           Given.ByIndex[Described.Position].Object.Noun + Size;
  const std::string Kind = Described.Kind == ObjectKind::Local     ? "local"
                           : Described.Kind == ObjectKind::Private ? "private"
                           : Described.IsReadOnly                  ? "constant"
                                                                   : "global";
  return (Described.Name.empty() ? "a " + Kind + " variable" : "the " + Kind + " variable '" + Described.Name + '\'') +
         Size;
}

} // namespace weft::check
