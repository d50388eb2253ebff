#pragma once

#include "weft/abi/Services.h"
#include "weft/runtime/MemoryObject.h"

namespace weft {

/// A pipe's bytes are one of these, and then its slots. A kernel's argument is its address.
///
/// No call waits for another work-item, which may be a lane of the same vector. Packets become readable, and slots
/// writable, whenever no reservation on their side is open: at the latest when the kernel ends.
class PacketRing {
public:
  PacketRing(uint32_t BytesEach, uint32_t SlotCount) : PacketBytes(BytesEach), Slots(SlotCount) {}

  uint32_t packetBytes() const { return PacketBytes; }
  uint32_t slots() const { return Slots; }

  /// Takes the services from abi::CountPackets to abi::CommitWriting.
  uint64_t serve(abi::Service What, uint64_t Value, uint32_t Index, uint32_t Bytes, void *Data);

private:
  /// The packets that readers or writers have ever reserved and committed, and those that the other side knows of.
  struct Side {
    uint64_t Reserved = 0;
    uint64_t Committed = 0;
    uint64_t Published = 0;
  };

  uint64_t reserve(Side &Own, uint32_t Count);
  void commit(Side &Own, uint64_t Reservation);
  bool transfer(const Side &Own, uint64_t Reservation, uint32_t Index, uint32_t Bytes, void *Data);
  bool transferOne(Side &Own, uint32_t Bytes, void *Data);

  uint32_t PacketBytes;
  uint32_t Slots;
  device::SpinLock Lock;
  Side Readers;
  Side Writers;
};

class Pipe final : public MemoryObject {
public:
  static constexpr uint32_t MaxPacketBytes = 64 << 10;

  /// Throws ApiError if it is too large.
  Pipe(Context &Owner, cl_mem_flags MemoryFlags, uint32_t PacketBytes, uint32_t Slots);

  const PacketRing &ring() const { return *reinterpret_cast<const PacketRing *>(data()); }
};

} // namespace weft
