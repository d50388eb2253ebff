#include "weft/runtime/Pipe.h"

#include "weft/runtime/Error.h"

#include <cstring>

namespace weft {
namespace {

// A reservation has its first slot in the high half, and its length in the low one.
uint64_t firstSlotOf(uint64_t Reservation) { return Reservation >> 32; }
uint32_t lengthOf(uint64_t Reservation) { return Reservation; }

/// As read_pipe and write_pipe report it.
uint64_t status(bool Done) { return Done ? 0 : -1; }

size_t checkedBytes(uint64_t PacketBytes, uint64_t Slots) {
  require(PacketBytes * Slots <= Device::maxAllocationBytes(), CL_MEM_OBJECT_ALLOCATION_FAILURE,
          "the pipe is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  return sizeof(PacketRing) + PacketBytes * Slots;
}

} // namespace

uint64_t PacketRing::reserve(Side &Own, uint32_t Count) {
  const uint64_t Limit = &Own == &Readers ? Writers.Published : Readers.Published + Slots;
  if (Count == 0 || Count > Limit - Own.Reserved)
    return 0;
  return std::exchange(Own.Reserved, Own.Reserved + Count) % Slots << 32 | Count;
}

void PacketRing::commit(Side &Own, uint64_t Reservation) {
  Own.Committed = std::min(Own.Committed + lengthOf(Reservation), Own.Reserved);
  if (Own.Committed == Own.Reserved)
    Own.Published = Own.Committed;
}

bool PacketRing::transfer(const Side &Own, uint64_t Reservation, uint32_t Index, uint32_t Bytes, void *Data) {
  if (Index >= lengthOf(Reservation) || Bytes > PacketBytes)
    return false;
  void *Slot = reinterpret_cast<std::byte *>(this + 1) + (firstSlotOf(Reservation) + Index) % Slots * PacketBytes;
  if (&Own == &Readers)
    std::memcpy(Data, Slot, Bytes);
  else
    std::memcpy(Slot, Data, Bytes);
  return true;
}

bool PacketRing::transferOne(Side &Own, uint32_t Bytes, void *Data) {
  const uint64_t Reservation = Bytes <= PacketBytes ? reserve(Own, 1) : 0;
  commit(Own, Reservation);
  return transfer(Own, Reservation, 0, Bytes, Data);
}

uint64_t PacketRing::serve(abi::Service What, uint64_t Value, uint32_t Index, uint32_t Bytes, void *Data) {
  // Reserved slots belong to their holder.
  if (What == abi::ReadReserved || What == abi::WriteReserved)
    return status(transfer(What == abi::ReadReserved ? Readers : Writers, Value, Index, Bytes, Data));
  const std::lock_guard Guard(Lock);
  switch (What) {
  case abi::CountPackets: return Writers.Published - Readers.Reserved;
  case abi::CountSlots: return Slots;
  case abi::ReadPacket: return status(transferOne(Readers, Bytes, Data));
  case abi::WritePacket: return status(transferOne(Writers, Bytes, Data));
  case abi::ReserveReading: return reserve(Readers, Value);
  case abi::ReserveWriting: return reserve(Writers, Value);
  default: commit(What == abi::CommitReading ? Readers : Writers, Value); return 0;
  }
}

Pipe::Pipe(Context &Owner, cl_mem_flags MemoryFlags, uint32_t PacketBytes, uint32_t Slots)
    : MemoryObject(Owner, CL_MEM_OBJECT_PIPE, MemoryFlags, checkedBytes(PacketBytes, Slots), nullptr) {
  new (data()) PacketRing(PacketBytes, Slots);
}

} // namespace weft
