#pragma once

#include <CL/cl.h>

#include <cstddef>

namespace weft {

/// The room that one allocation takes in the memory of a device that has its own.
class Reservation {
public:
  /// Throws ApiError with that code if there is no room, or if the settings want this allocation to fail.
  Reservation(size_t Wanted, cl_int Failure);
  Reservation(const Reservation &) = delete;
  Reservation &operator=(const Reservation &) = delete;
  ~Reservation();

private:
  size_t Bytes;
};

} // namespace weft
