#include "weft/runtime/MemoryCommands.h"

#include "Trace.h"

#include <cstring>

namespace weft {

Command::Cost TransferCommand::costOfMoving(device::Extent Box) {
  constexpr size_t NegligibleBytes = 4096;
  if (Box.bytes() <= NegligibleBytes)
    return Cost::Negligible;
  return costOf(device::transferNanoseconds(Box.bytes()));
}

TransferCommand::TransferCommand(device::Strided To, device::Extent Box, MemoryObject *First, MemoryObject *Second)
    : Command(costOfMoving(Box)), Target(To), Size(Box), Kept{Ref(First), Ref(Second)} {
  for (MemoryObject *Each : {First, Second})
    if (Each)
      Each->prepareForCommand();
}

void TransferCommand::move(device::Strided Source, check::host::Transfer::Purpose For) {
  if (step()) [[unlikely]]
    check::host::transfer(*step(), team(), {Target, Source, Size, For});
  else
    device::copy(team(), Target, Source, Size);
}

void CopyCommand::declare(check::host::Step &Own, bool IsBlocking) {
  check::host::declareTransfer(Own, {Target, Source, Size}, IsBlocking);
}

MappingCommand::MappingCommand(const Mapping &Concerned, bool IsUnmap, bool Moves, MemoryObject *Through)
    : TransferCommand(IsUnmap ? Concerned.onDevice() : Concerned.Place, Moves ? Concerned.Size : device::Extent(),
                      Through, nullptr),
      Region(Concerned) {
  using enum check::host::Transfer::Purpose;
  Purpose = IsUnmap ? Unmap : Region.ForWriting ? MapForWriting : MapForReading;
}

void MappingCommand::declare(check::host::Step &Own, bool IsBlocking) {
  const bool IsUnmap = Purpose == check::host::Transfer::Purpose::Unmap;
  if (!IsUnmap)
    check::host::declareMap(Own, {Region.onDevice(), Region.Size}, Region.Place, Region.ForWriting);
  if (Region.Device != Region.Place.Start)
    check::host::declareTransfer(Own, {Target, source(), Size, Purpose}, IsBlocking);
  if (IsUnmap)
    check::host::declareUnmap(Own, Region.Device, Region.Place.Start);
}

void TransferCommand::describe(TraceSpan &Span) const { Span.Detail = std::to_string(Size.bytes()) + " bytes"; }

FillCommand::FillCommand(device::Strided To, device::Extent Box, const void *Bytes, size_t Count,
                         MemoryObject *Concerned)
    : TransferCommand(To, Box, Concerned, nullptr), PatternBytes(Count) {
  std::memcpy(Pattern.data(), Bytes, Count);
}

void FillCommand::declare(check::host::Step &Own, bool) { check::host::declareFill(Own, {Target, Size}); }

void FillCommand::execute() {
  if (step()) [[unlikely]]
    check::host::noteFill(*step(), {Target, Size});
  device::fill(team(), Target, Size, {Pattern.data(), PatternBytes});
}

void HostCommand::execute() {
  if (step())
    check::host::noteHostWork(*step());
  Function();
}

} // namespace weft
