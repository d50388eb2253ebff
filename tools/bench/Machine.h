#pragma once

#include "Native.h"

#include <functional>
#include <optional>
#include <string>

namespace weft::bench {

/// What plain host code gets out of the CPUs that this process may use.
struct Machine {
  std::string Processor;
  unsigned Threads = 0;
  double BytesPerSecond = 0;      ///< Read and written, to and from main memory.
  double OperationsPerSecond = 0; ///< On floats; a fused multiply-add counts as two.
};

/// Gives each measurement about that long.
Machine measureMachine(double Seconds);

/// The shortest time, within about so many seconds, in which all threads do their parts. Nothing if this CPU cannot run
/// the native code.
std::optional<double> timeNative(double Seconds, const std::function<void(native::Part)> &Work);

} // namespace weft::bench
