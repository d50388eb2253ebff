// To fetch bytes that nobody has written is no use of them yet: buffers have padding, and libraries fetch a result
// that they are about to replace. So a few such bytes get a telling value, and are watched in the host's memory.
#include "Ledger.h"

#include "weft/settings/Semantics.h"

#include <cstring>

namespace weft::check::host {
namespace {

/// Not a number as a float.
constexpr uint32_t Lure = 0x7ff7dead;
/// Fewer may be the padding of a struct. An allocator writes to the first half when the host frees them.
constexpr size_t LeastRun = 64;
constexpr uint64_t MostStepsWatched = 8;

} // namespace

void layBait(Books &All, const Step &Own, const Storage &Source, const Transfer &Planned) {
  const size_t Start = Source.offsetOf(Planned.From.Start), Bytes = Planned.Size.RowBytes;
  size_t Offset = Source.Bytes.firstUnwritten(Start, Bytes);
  const size_t Run = Offset == Start ? std::min(Bytes, LeastRun) : LeastRun;
  if (Offset + Run > Start + Bytes || !Source.Bytes.holdsNothing(Offset, Run) || processSemantics().isRepeatable())
    return;
  const uint64_t Address = (addressOf(Planned.To.Start) + (Offset - Start) + Run / 2) & -sizeof Lure;
  if (Run < sizeof Lure || Address < addressOf(Planned.To.Start) + (Offset - Start))
    return;
  Offset = Start + (Address - addressOf(Planned.To.Start));
  std::memcpy(Source.Start + Offset, &Lure, sizeof Lure);
  inspectBait(All, /*IsLast=*/true);
  All->Laid = {Own.Number,
               {Address, Address + sizeof Lure},
               {.Which = abi::Check::Unwritten,
                .Message = "the host uses bytes that " + Own.spell() + " fetches from offset " +
                           std::to_string(Offset) + " in " + Source.spell() + ", which nobody has written",
                .Notes = {{"", Own.Call}, Source.origin()}}};
}

void armBait(Books &All) {
  if (All->Laid && !All->Laid->IsArmed && All->Observed.holds(All->Laid->Fetch)) {
    All->Laid->IsArmed = true;
    All->Laid->Trap.set(All->Laid->Place);
  }
}

void inspectBait(Books &All, bool IsLast) {
  if (!All->Laid)
    return;
  const ByteRange Place = All->Laid->Place;
  const bool IsTaken = All->Laid->Trap.isTripped();
  if (IsTaken && isMapped(Place) && std::memcmp(reinterpret_cast<const void *>(Place.Start), &Lure, sizeof Lure) == 0)
    All.complain(std::move(All->Laid->IfTaken));
  if (IsTaken || IsLast || All->Steps > All->Laid->Fetch + MostStepsWatched)
    All->Laid.reset();
}

} // namespace weft::check::host
