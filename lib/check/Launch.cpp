#include "weft/check/Launch.h"

#include "Description.h"
#include "Rehearsal.h"
#include "Reporter.h"
#include "Watcher.h"
#include "weft/abi/Waiting.h"
#include "weft/device/Launcher.h"

#include <map>

namespace weft::check {
namespace {

/// What the launcher takes for a plain record.
struct SessionRecord : abi::Launch {
  Session *Run;
  /// For groups that may wait, which go on in any thread: the watcher of those that use each block of Scratch.
  std::map<const void *, Watcher> *Watchers;
};

/// Stands in for the kernel's entry, which it calls for one group at a time.
void runGroups(const abi::Launch *Record, uint64_t First, uint64_t End, void *LocalArguments, void *Scratch) {
  Session &Run = *static_cast<const SessionRecord *>(Record)->Run;
  try {
    Watcher Own(Run, *Record);
    for (uint64_t Group = First; Group < End && !Run.IsStopped.load(std::memory_order_relaxed); ++Group) {
      Own.startGroup(Group);
      Own.enter(LocalArguments, Scratch);
    }
  } catch (const std::bad_alloc &) {
    Run.IsOutOfMemory = true;
  }
}

/// The same for a kernel that may wait.
void resumeGroup(const abi::Launch *Record, uint64_t Group, uint64_t, void *LocalArguments, void *Scratch) {
  const auto &Extended = *static_cast<const SessionRecord *>(Record);
  Session &Run = *Extended.Run;
  auto &Wait =
      *reinterpret_cast<abi::WaitRecord *>(static_cast<std::byte *>(Scratch) + Run.Code.Description.WaitRecordOffset);
  try {
    std::unique_lock Guard(Run.Lock);
    Watcher &Own = Extended.Watchers->try_emplace(Scratch, Run, *Record).first->second;
    Guard.unlock();
    if (Wait.Place == 0)
      Own.startGroup(Group);
    if (!Run.IsStopped.load(std::memory_order_relaxed) && Own.enter(LocalArguments, Scratch))
      return;
  } catch (const std::bad_alloc &) {
    Run.IsOutOfMemory = true;
  }
  // Others may be waiting for a group that was given up.
  Run.IsStopped = true;
  Wait.Place = 0;
}

void reportIncidents(const Session &Run) {
  std::vector<Finding> OfLaunch;
  for (const auto &[Key, Seen] : Run.Found.Distinct) {
    const abi::CheckSite &Site = Run.Table.Sites[Seen.Site];
    if (Seen.Which != abi::Check::Unwritten)
      OfLaunch.push_back(describe(Run, Seen));
    else if (const uint32_t Origin = Run.Table.Sites[Seen.OtherSite].Object; Site.IsGlobal)
      Run.Host.noteSpread(describe(Run, Seen), Origin, Site.Object, Site.HasValue);
    else
      Run.Host.reportUse(describe(Run, Seen), Origin);
  }
  report(std::move(OfLaunch));
}

} // namespace

std::optional<uint64_t> runChecked(const device::Team &Workers, const build::Variant &Code, const Arguments &Given,
                                   const device::NdRange &Range, const abi::Launch &Record,
                                   uint64_t ExpectedNanoseconds, host::Step *Command) {
  Session Run(Code, Given, Range, Record, Command);
  if (!Run.Cells.isComplete())
    warn("the launch of '" + Given.Kernel + "' is too large to be checked for races in global memory");
  std::map<const void *, Watcher> Watchers;
  SessionRecord Extended{Record, &Run, &Watchers};
  // The second half holds the shadows of the `local` arguments.
  Extended.LocalArgumentBytes *= 2;
  const std::optional<uint64_t> Taken = device::launch(Workers, Code.Description.MayWait ? resumeGroup : runGroups,
                                                       Code.Description, Range, Extended, ExpectedNanoseconds);
  Watchers.clear();
  if (Given.Trial && Given.Trial->undoIfNeeded(Run.Host, Run.Touched))
    return Taken;

  reportIncidents(Run);
  Run.Host.finish(std::move(Run.Touched));
  addCoverage(Code.Checks, Run.Covered);
  if (Run.IsStopped)
    warn("a launch of '" + Given.Kernel + "' was stopped, as its faults might never have let it end");
  return Run.IsOutOfMemory ? std::nullopt : Taken;
}

} // namespace weft::check
