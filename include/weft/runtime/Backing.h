#pragma once

#include "weft/device/Allocation.h"
#include "weft/runtime/Reservation.h"

#include <mutex>

namespace weft {

/// The bytes of a memory object and of all its views: the device's, and where memory is separate also the host's.
class Backing {
public:
  struct Request {
    const char *Noun;
    size_t Bytes;     ///< To allocate.
    size_t UsedBytes; ///< Without the padding at the end, which a host may have left out.
    std::byte *Lent;  ///< Under CL_MEM_USE_HOST_PTR.
    bool IsShared;    ///< That is shared memory, so the device uses it in place.
    bool IsUnwritten;
  };

  /// Throws ApiError.
  explicit Backing(const Request &Wanted);
  ~Backing();

  std::byte *onDevice() const { return Data; }
  /// Throws std::bad_alloc.
  std::byte *onHost();

  /// A GPU takes its copy of lent memory when a command first needs it.
  void upload() {
    if (Lent && Lent != Data) [[unlikely]]
      uploadOnce();
  }

private:
  void uploadOnce();

  Reservation Room;
  size_t Size;
  std::byte *Lent;
  device::Allocation Own;
  std::byte *Data;
  std::byte *View = nullptr; ///< Pages for mappings, which are made at the first.
  std::once_flag Prepared;
  bool IsWatched;
};

} // namespace weft
