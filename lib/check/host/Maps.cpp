// The rules of mapping.
#include "Ledger.h"

#include <algorithm>

namespace weft::check::host {
namespace {

bool isOpen(const Mapping &Each) { return Each.Closed == UINT64_MAX; }

void checkReadOnlyView(Books &All, const Step &Unmap, const Storage &Mapped, const Mapping &Closing) {
  if (Closing.Expected && Closing.IsAlone && digestOf(Closing.View) != Closing.Expected)
    All.complain(
        {.Which = abi::Check::Mapping,
         .Message = "the host has written to " + Mapped.spell() + " through this mapping, which is for reading",
         .Notes = {{"", Closing.Opened->Call}, {"it was unmapped here", Unmap.Call}}});
}

} // namespace

void declareMap(Step &Own, Box Device, device::Strided View, bool ForWriting) {
  constexpr size_t MostRemembered = 256;
  Books All;
  Own.IsMapping = true;
  const std::shared_ptr<Storage> Mapped = All->storageAt(addressOf(Device.Place.Start));
  if (!Mapped || Mapped->Kind >= NewStorage::Reach::Shared)
    return;
  if (!Mapped->Pages)
    clearTripwire(All, *Mapped);
  Mapped->LentDigest.reset();
  Mapped->Unfetched = nullptr;
  for (Mapping &Other : Mapped->Mappings)
    Other.IsAlone = false;
  if (Mapped->Mappings.size() == MostRemembered)
    Mapped->Mappings.pop_front();
  Mapped->Mappings.push_back({.Opened = Own.shared_from_this(),
                              .Device = ByteRanges(Device),
                              .View = {View, Device.Size},
                              .ForWriting = ForWriting,
                              .IsAlone = Mapped->OpenMappings++ == 0});
}

void declareUnmap(Step &Own, const void *Device, const void *View) {
  Books All;
  Own.IsMapping = true;
  const std::shared_ptr<Storage> Mapped = All->storageAt(addressOf(Device));
  if (!Mapped || Mapped->OpenMappings == 0)
    return;
  --Mapped->OpenMappings;
  const auto Matches = [&](bool ForWriting) {
    return std::ranges::find_if(Mapped->Mappings, [&](const Mapping &Each) {
      return isOpen(Each) && Each.View.Place.Start == View && Each.ForWriting == ForWriting;
    });
  };
  const auto Closing = Matches(true) != Mapped->Mappings.end() ? Matches(true) : Matches(false);
  if (Closing == Mapped->Mappings.end())
    return;
  Closing->Closed = Own.Number;
  const ByteRange Seen = hullOf(Closing->View);
  if (Device == View && Closing->ForWriting && Seen.End <= Mapped->range().End)
    Mapped->Bytes.markWritten(Mapped->offsetOf(View), Seen.size());
  if (!asks(abi::Check::Mapping) || !All->Observed.holds(Closing->Opened->Number) || !All->Gates.empty() ||
      !All->Observed.holds(All->LastReach) || !isQuiet(All, Seen))
    return;
  checkReadOnlyView(All, Own, *Mapped, *Closing);
  if (Mapped->OpenMappings != 0 || Device == View)
    return;
  Mapped->Unmapped = Own.Call;
  // A view that is not the host's own memory has whole pages to itself.
  const ByteRange Pages{Seen.Start & -pageBytes(), Seen.End + pageBytes() - 1};
  if (Mapped->Lent && isQuiet(All, Mapped->lentRange()))
    Mapped->LentDigest = digestOf({{Mapped->Lent}, {Mapped->Size}});
  else if (!Mapped->Lent && isQuiet(All, Pages))
    Mapped->Forbidden.set(Pages, Tripwire::Pages::Private);
}

void checkAgainstMappings(Books &All, const Step &Ended) {
  for (const Access &Own : Ended.Accesses) {
    if (!Own.Where)
      continue;
    for (const Mapping &Each : Own.Where->Mappings)
      if (Each.Opened->Number < Ended.Number && Ended.Number < Each.Closed &&
          (Each.ForWriting || abi::isWrite(Own.How)) && !Each.Opened->IsGated && Own.Bytes.firstInCommon(Each.Device))
        return All.complain({abi::Check::Mapping,
                             Ended.Kernel,
                             Ended.spell() + (abi::isWrite(Own.How) ? " writes " : " reads ") + Own.Where->spell() +
                                 " while it is mapped for " + (Each.ForWriting ? "writing" : "reading"),
                             {{"", Ended.Call}, {"it was mapped here", Each.Opened->Call}}});
  }
}

} // namespace weft::check::host
