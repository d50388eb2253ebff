#include "weft/runtime/Reservation.h"

#include "weft/device/Profile.h"
#include "weft/runtime/Error.h"
#include "weft/runtime/ForcedFailures.h"

#include <atomic>

namespace weft {
namespace {

std::atomic<uint64_t> Reserved{0};

} // namespace

Reservation::Reservation(size_t Wanted, cl_int Failure) : Bytes(device::profile().HasSeparateMemory ? Wanted : 0) {
  require(!mustFail(Fallible::Allocation), Failure, ForcedReason);
  if (Bytes == 0)
    return;
  // All devices share the memory objects of their context.
  const uint64_t Before = Reserved.fetch_add(Bytes), Limit = device::profile().GlobalBytes;
  if ((Before + Bytes - 1) / settings().Devices < Limit)
    return;
  Reserved -= Bytes;
  refuse(Failure,
         "the device has " + std::to_string(Limit) + " bytes of memory, and " + std::to_string(Before) + " are in use");
}

Reservation::~Reservation() {
  if (Bytes != 0)
    Reserved -= Bytes;
}

} // namespace weft
