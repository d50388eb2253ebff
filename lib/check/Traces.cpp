#include "Traces.h"

#include "host/Ledger.h"

#include <algorithm>

namespace weft::check {
namespace {

using abi::Check;
using abi::Touch;

host::Complaint complaintOf(const Finding &Found, const std::shared_ptr<host::Storage> &Origin) {
  host::Complaint New{Check::Unwritten, Found.Kernel, Found.Message, {}, Found.Places};
  if (Origin)
    New.Notes.push_back(Origin->origin());
  return New;
}

} // namespace

Traces::Traces(const abi::CheckTable &Table, const Arguments &Given, Objects &Memory, host::Step *Own)
    : ByObject(Memory.Bounds.size()), Table(Table), Given(Given), Memory(Memory), Own(Own) {
  // A second queue may yet be made, while a launch on the first is under way.
  constexpr uint64_t FirstLaunches = 64;
  for (uint32_t Object = 0; Object < ByObject.size(); ++Object)
    if (Memory.isOfHost(Object) && Memory.extentOf(Object).IsWriteOnly &&
        abi::includes(Table.Checks, Check::WriteOnly)) {
      ByObject[Object].IsWriteOnly = true;
      Memory.Bounds[Object].Touches |= Loads;
    }
  if (!Own)
    return;
  for (uint32_t First = 0; First < Table.Objects.size(); ++First)
    for (uint32_t Second = 0; Second < Table.Objects.size(); ++Second)
      ByObject[First].IsTraced |= mayBreakRestrict(First, Second);

  host::Books All;
  if (Table.Locates) {
    host::roam(All, *Own);
    host::releaseClaims(All, /*IsChecked=*/false);
  }
  const bool AllAreTraced =
      host::asks(Check::Ordering) && !Own->IsGated && (All->Lanes > 1 || All->Launches <= FirstLaunches);
  for (uint32_t Object = 0; Object < ByObject.size(); ++Object)
    if (const uint32_t Touches = Memory.touchesOf(Object); Memory.isOfHost(Object)) {
      ByObject[Object].Where = All->storageAt(Memory.Bounds[Object].Address);
      if (!ByObject[Object].Where || (Touches == 0 && !Memory.description(Object).IsUnwatched))
        continue;
      host::use(All, *Own, ByObject[Object].Where, (Touches & Reads) != 0, (Touches & Writes) != 0);
      connect(Object, AllAreTraced);
    }
}

void Traces::connect(uint32_t Object, bool AllAreTraced) {
  OfObject &Trace = ByObject[Object];
  host::Storage &Where = *Trace.Where;
  abi::ObjectBounds &Bounds = Memory.Bounds[Object];
  const auto WasOpen = [&](const host::Mapping &Each) {
    return Each.Opened->Number < Own->Number && Own->Number < Each.Closed;
  };
  Trace.IsTraced |=
      AllAreTraced || (Given.Trial && !Where.Bytes.isAllWritten()) || std::ranges::any_of(Where.Mappings, WasOpen);
  if (Trace.IsTraced)
    Bounds.Touches |= Reads | Writes;

  const abi::ObjectDescription &Described = Memory.description(Object);
  if (Described.IsUnwatched || (Memory.isReachableByAddress(Object) && Table.Objects[abi::UnknownObject].IsUnwatched))
    Where.Bytes.stopTracking();
  const bool IsFollowed = abi::includes(Table.Checks, Check::FollowUnwritten),
             IsWritten = (Memory.touchesOf(Object) & Writes) != 0;
  const bool NeedsShadow = Where.Bytes.isAllWritten() ? IsFollowed && IsWritten : IsFollowed || IsWritten;
  uint8_t *Shadow = NeedsShadow ? Where.Bytes.shadow() : nullptr;
  if (Shadow && IsFollowed) {
    Bounds.ShadowDistance = addressOf(Shadow) - Where.range().Start;
  } else if (Shadow) {
    Trace.Shadow = Shadow + (Bounds.Address - Where.range().Start);
    Bounds.Touches |= Writes;
  }
}

bool Traces::mayBreakRestrict(uint32_t First, uint32_t Second) const {
  const auto IsBuffer = [&](uint32_t Object) {
    return Table.Objects[Object].Kind == abi::ObjectKind::Buffer && Memory.isOfHost(Object);
  };
  const auto IsRestrict = [&](uint32_t Object) { return Given.ByIndex[Table.Objects[Object].Position].IsRestrict; };
  const auto RangeOf = [&](uint32_t Object) {
    return ByteRange{Memory.Bounds[Object].Address, Memory.Bounds[Object].Address + Memory.Bounds[Object].Size};
  };
  return First != Second && IsBuffer(First) && IsBuffer(Second) && (IsRestrict(First) || IsRestrict(Second)) &&
         RangeOf(First).overlaps(RangeOf(Second)) && abi::includes(Table.Checks, Check::Restrict);
}

void Traces::checkRestrict(const Footprints &Taken) const {
  for (const auto &[Writer, Written] : Taken)
    for (const auto &[Other, Touched] : Taken) {
      if (std::max(Writer.first, Other.first) >= Table.Objects.size() || !abi::isWrite(Writer.second) ||
          !mayBreakRestrict(Writer.first, Other.first) || !Written.firstInCommon(Touched))
        continue;
      return host::Books().complain({Check::Restrict,
                                     Given.Kernel,
                                     Own->spell() + " writes " + Memory.spell(Writer.first) + ", and " +
                                         (abi::isWrite(Other.second) ? "writes" : "reads") +
                                         " the same bytes through " + Memory.spell(Other.first) +
                                         "; but `restrict` promises that it does not",
                                     {{"", Own->Call}}});
    }
}

void Traces::reportUse(const Finding &Found, uint32_t Origin) const {
  host::Books().complain(complaintOf(Found, ByObject[Origin].Where));
}

void Traces::noteSpread(const Finding &Found, uint32_t Origin, uint32_t Target, bool IsComputed) const {
  host::Books All;
  const std::shared_ptr<host::Storage> &Source = ByObject[Origin].Where;
  // The first kernel of a chain is the one at fault.
  const host::Complaint Cause = Source && Source->Derivation ? *Source->Derivation : complaintOf(Found, Source);
  bool IsKept = false;
  for (uint32_t Object = 0; Object < ByObject.size(); ++Object) {
    const bool MayBeTarget = Target == abi::UnknownObject ? (Memory.touchesOf(Object) & Writes) != 0 : Object == Target;
    if (!MayBeTarget || !ByObject[Object].Where || Memory.Bounds[Object].ShadowDistance == 0)
      continue;
    ByObject[Object].Where->Bytes.noteSpread();
    if (IsComputed || (Source && Source->Derivation))
      ByObject[Object].Where->Derivation = Cause;
    IsKept = true;
  }
  if (IsComputed && !IsKept)
    All.complain(Cause);
}

void Traces::finish(Footprints Taken) const {
  if (!Own)
    return;
  for (auto &[Key, Bytes] : Taken)
    Bytes.sort();
  checkRestrict(Taken);
  // Reads of an image that the kernel does not write are not tracked one by one.
  for (uint32_t Object = 0; Object < Table.Objects.size(); ++Object)
    if (const abi::ObjectDescription &Image = Table.Objects[Object];
        Image.Kind == abi::ObjectKind::Image && Image.IsReadOnly && ByObject[Object].IsTraced)
      Taken[{Object, Touch::Read}].add(
          {Memory.Bounds[Object].Address, Memory.Bounds[Object].Address + Memory.Bounds[Object].Size});
  const host::Books All;
  for (auto &[Key, Bytes] : Taken)
    Own->Accesses.push_back({ByObject[Key.first].Where, Key.second, std::move(Bytes)});
}

} // namespace weft::check
