// Runs checked code, and reports what it finds.
#pragma once

#include "weft/build/Variant.h"
#include "weft/check/Host.h"
#include "weft/device/Groups.h"
#include "weft/device/Team.h"

#include <optional>
#include <vector>

namespace weft::check {

/// Memory as the application made it.
struct Extent {
  const char *Noun = "a null pointer";
  uint64_t Start = 0;
  uint64_t Size = 0;
  bool IsReadOnly = false;
  bool IsWriteOnly = false;
};

struct Argument {
  Extent Object;
  uint64_t Value = 0; ///< The pointer, or the address of an image's descriptor.
  bool IsRestrict = false;
};

class Rehearsal;

struct Arguments {
  std::string Kernel;
  std::vector<Argument> ByIndex;
  std::vector<Extent> Allocations; ///< Of shared memory, in ascending order. Needed only by code that locates.
  std::shared_ptr<Rehearsal> Trial;
};

/// Whether the launch may need code with abi::Check::FollowUnwritten. Requires: host::IsWatching.
bool mayReadUnwritten(const abi::CheckTable &Table, const Arguments &Given);

/// That code takes long to make, and what is unwritten is mostly padding. So a launch can be tried without it, and be
/// undone if it has read such memory after all. Null if it cannot be undone.
std::shared_ptr<Rehearsal> startRehearsal(const abi::CheckTable &Table, const Arguments &Given, uint64_t Items);
bool wasUndone(const Rehearsal &Tried);

/// Does what device::launch does, for code with checks. Findings are reported before this returns.
std::optional<uint64_t> runChecked(const device::Team &Workers, const build::Variant &Code, const Arguments &Given,
                                   const device::NdRange &Range, const abi::Launch &Record,
                                   uint64_t ExpectedNanoseconds, host::Step *Command);

} // namespace weft::check
