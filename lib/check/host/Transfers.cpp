// Copies and mappings as they run.
#include "Ledger.h"

#include <algorithm>

namespace weft::check::host {
namespace {

using Purpose = Transfer::Purpose;

/// Null for the host's memory, and for a box that runs past the end of its storage.
std::shared_ptr<Storage> storageOf(Books &All, Box Memory) {
  const std::shared_ptr<Storage> Found = All->storageAt(addressOf(Memory.Place.Start));
  return Found && hullOf(Memory).End <= Found->range().End ? Found : nullptr;
}

void checkFetch(Books &All, const Step &Own, const Storage &Source, const Transfer &Planned) {
  bool IsDerived = false;
  forEachRow({Planned.From, Planned.Size}, [&](const std::byte *Row) {
    IsDerived =
        IsDerived || (Source.Derivation && Source.Bytes.holdsDerived(Source.offsetOf(Row), Planned.Size.RowBytes));
  });
  if (!IsDerived)
    return layBait(All, Own, Source, Planned);
  Complaint New = *Source.Derivation;
  New.Notes.push_back({Own.spell() + " brings the result to the host", Own.Call});
  All.complain(std::move(New));
}

void carryContents(Storage &Target, Storage *Source, const Transfer &Planned) {
  const size_t Bytes = Planned.Size.RowBytes;
  for (size_t Row = 0; Row < Planned.Size.Rows * Planned.Size.Slices; ++Row) {
    const size_t Offset = Target.offsetOf(device::rowOf(Planned.To, Planned.Size, Row));
    if (Source)
      Target.Bytes.copyFrom(Source->Bytes, Source->offsetOf(device::rowOf(Planned.From, Planned.Size, Row)), Offset,
                            Bytes);
    else
      Target.Bytes.markWritten(Offset, Bytes);
  }
  if (Source && Source->Derivation)
    Target.Derivation = Source->Derivation;
}

void expectView(Step &Own, Storage &Mapped, Box Device) {
  const auto Found = std::ranges::find(Mapped.Mappings, Own.shared_from_this(), &Mapping::Opened);
  if (Found != Mapped.Mappings.end() && !Found->ForWriting && asks(abi::Check::Mapping))
    Found->Expected = digestOf(Device);
}

void noteTransfer(Books &All, Step &Own, const Transfer &Planned) {
  const Box To{Planned.To, Planned.Size}, From{Planned.From, Planned.Size};
  const bool IsMap = Planned.For == Purpose::MapForReading || Planned.For == Purpose::MapForWriting;
  const bool IsUnmap = Planned.For == Purpose::Unmap;
  const std::shared_ptr<Storage> Target = IsMap ? nullptr : storageOf(All, To);
  const std::shared_ptr<Storage> Source = IsUnmap ? nullptr : storageOf(All, From);
  if (Source)
    use(All, Own, Source, /*Reads=*/true, /*Writes=*/false);
  if (Target)
    use(All, Own, Target, /*Reads=*/false, /*Writes=*/true);
  if (Planned.Size.bytes() == 0)
    return;
  if (!IsUnmap)
    Own.Accesses.push_back({Source, abi::Touch::Read, ByteRanges(From)});
  if (!IsMap)
    Own.Accesses.push_back({Target, abi::Touch::Write, ByteRanges(To)});
  if (Source && Planned.For != Purpose::MapForWriting && (!Target || Target->Kind >= NewStorage::Reach::Shared))
    checkFetch(All, Own, *Source, Planned);
  if (Target)
    carryContents(*Target, Source.get(), Planned);
  if (Source && IsMap)
    expectView(Own, *Source, From);
}

} // namespace

void transfer(Step &Own, const device::Team &Workers, const Transfer &Planned) {
  device::Strided To = Planned.To, From = Planned.From;
  bool IsStagedTarget = false;
  {
    Books All;
    noteTransfer(All, Own, Planned);
    if (Own.Claimed && Own.Claimed->Staged.data()) {
      IsStagedTarget = Own.Claimed->IsTarget;
      (IsStagedTarget ? To : From) = {Own.Claimed->Staged.data(), Planned.Size.RowBytes,
                                      Planned.Size.RowBytes * Planned.Size.Rows};
    }
  }
  if (To.Start != From.Start)
    device::copy(Workers, To, From, Planned.Size);
  if (const Books All; IsStagedTarget && Own.Claimed)
    Own.Claimed->IsFilled = true;
}

} // namespace weft::check::host
