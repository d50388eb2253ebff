#include "weft/check/Launch.h"

#include "Description.h"
#include "Reporter.h"
#include "Watcher.h"
#include "weft/device/Launcher.h"

namespace weft::check {
namespace {

/// What the launcher takes for a plain record.
struct SessionRecord : abi::Launch {
  Session *Run;
};

/// Stands in for the kernel's entry, which it calls for one group at a time.
void runGroups(const abi::Launch *Record, uint64_t First, uint64_t End, void *LocalArguments, void *Scratch) {
  Session &Run = *static_cast<const SessionRecord *>(Record)->Run;
  try {
    Watcher Own(Run, *Record);
    for (uint64_t Group = First; Group < End && !Run.IsStopped.load(std::memory_order_relaxed); ++Group)
      Own.runGroup(Group, LocalArguments, Scratch);
  } catch (const std::bad_alloc &) {
    Run.IsOutOfMemory = true;
  }
}

} // namespace

std::optional<uint64_t> runChecked(const device::Team &Workers, const build::Variant &Code, const Arguments &Given,
                                   const device::NdRange &Range, const abi::Launch &Record,
                                   uint64_t ExpectedNanoseconds) {
  Session Run(Code, Given, Range, Record);
  if (!Run.Cells.isComplete())
    warn("the launch of '" + Given.Kernel + "' is too large to be checked for races in global memory");
  SessionRecord Extended{Record, &Run};
  // The second half holds the shadows of the `local` arguments.
  Extended.LocalArgumentBytes *= 2;
  const std::optional<uint64_t> Taken =
      device::launch(Workers, runGroups, Code.Description, Range, Extended, ExpectedNanoseconds);

  Findings OfLaunch;
  for (const auto &[Key, Seen] : Run.Found.Distinct)
    OfLaunch.add(describe(Run, Seen));
  report(OfLaunch);
  if (Run.IsStopped)
    warn("a launch of '" + Given.Kernel + "' was stopped, as its faults showed no end");
  return Run.IsOutOfMemory ? std::nullopt : Taken;
}

} // namespace weft::check
