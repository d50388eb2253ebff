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
    : Command(costOfMoving(Box)), Target(To), Size(Box), Kept{Ref(First), Ref(Second)} {}

void TransferCommand::describe(TraceSpan &Span) const { Span.Detail = std::to_string(Size.bytes()) + " bytes"; }

FillCommand::FillCommand(device::Strided To, device::Extent Box, const void *Bytes, size_t Count,
                         MemoryObject *Concerned)
    : TransferCommand(To, Box, Concerned, nullptr), PatternBytes(Count) {
  std::memcpy(Pattern.data(), Bytes, Count);
}

} // namespace weft
