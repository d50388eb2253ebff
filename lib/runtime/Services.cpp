#include "Services.h"

#include "LaunchTree.h"

#include "weft/runtime/Pipe.h"

namespace weft {

uint64_t serveKernel(const abi::Launch *Launch, uint32_t What, uint64_t Handle, uint64_t Value, uint32_t Index,
                     uint32_t Bytes, void *Data) noexcept {
  const auto Service = static_cast<abi::Service>(What);
  if (Service == abi::ReadClock)
    return device::now();
  if (Service <= abi::CommitWriting)
    return reinterpret_cast<PacketRing *>(Handle)->serve(Service, Value, Index, Bytes, Data);
  return LaunchTree::serve(Launch->ServiceState, Service, Handle, Value, Index, Data);
}

} // namespace weft
