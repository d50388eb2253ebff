#include "weft/compare/Comparison.h"

#include "Judge.h"
#include "weft/capture/Log.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <sched.h>
#include <thread>
#include <unistd.h>

namespace weft::compare {
namespace {

/// For each verdict. Later launches keep their figures, but not their maps.
constexpr uint64_t MostIllustrated = 100;

std::string howCutShort(const capture::LogReader &Log) {
  if (!Log.ending())
    return Log.endsInsideRecord() ? "it ends inside a record" : "the end of its command was not recorded";
  return Log.ending()->Signal == 0 ? "" : std::string("its command was killed: ") + strsignal(Log.ending()->Signal);
}

/// The most that judging takes, for each byte of a launch's memory, unless work-items race.
constexpr uint64_t BytesForEachByte = 10;

struct Task {
  uint64_t Number;
  capture::Launch Run;
};

/// Keeps so many of each kernel's launches, from its first to its last.
void thinOut(std::vector<Task> &Tasks, uint64_t Sample) {
  std::map<std::string, uint64_t> Totals, Seen;
  for (const Task &Each : Tasks)
    ++Totals[Each.Run.Kernel];
  std::vector<Task> Kept;
  for (Task &Each : Tasks) {
    const uint64_t Last = Totals[Each.Run.Kernel] - 1, Index = Seen[Each.Run.Kernel]++;
    if (Index == 0 || Index * (Sample - 1) / Last != (Index - 1) * (Sample - 1) / Last)
      Kept.push_back(std::move(Each));
  }
  Tasks = std::move(Kept);
}

void dropMapUnlessEarly(Judgement &Launch, std::map<Verdict, uint64_t> &Counts) {
  if (++Counts[Launch.Outcome] > MostIllustrated)
    for (Difference &Part : Launch.Differences)
      Part.Where = {};
}

/// Each thread takes a run of launches at a time, since one launch's results are the next one's inputs.
class Bench {
public:
  Bench(const std::string &Folder, const Options &Chosen, const std::vector<Task> &Tasks, const Progress &Starting)
      : Folder(Folder), Chosen(Chosen), Tasks(Tasks), Starting(Starting), Judged(Tasks.size()) {}

  std::vector<Judgement> run() {
    {
      std::vector<std::jthread> Threads;
      for (size_t Count = 0; Count < std::min(Jobs, Tasks.size()); ++Count)
        Threads.emplace_back([this] { work(); });
    }
    if (Fault)
      std::rethrow_exception(Fault);
    // A program's own variables are built up by its launches, in one process and in order.
    Replayer Replays(Folder, Chosen);
    for (size_t Index = 0; Jobs > 1 && Index < Tasks.size(); ++Index)
      if (Judged[Index].HasVariables)
        Judged[Index] = judge(Replays, Tasks[Index].Run, Chosen.Within);
    return std::move(Judged);
  }

private:
  static size_t allowedCpus() {
    cpu_set_t Allowed;
    return sched_getaffinity(0, sizeof Allowed, &Allowed) == 0 ? CPU_COUNT(&Allowed) : 1;
  }

  void work() {
    std::unique_lock Lock(Guard);
    try {
      Replayer Replays(Folder, Chosen);
      while (Next < Tasks.size() && !Fault) {
        const size_t Begin = Next, End = Next += (Tasks.size() - Next + 2 * Jobs - 1) / (2 * Jobs);
        std::map<Verdict, uint64_t> Counts;
        for (size_t Index = Begin; Index < End && !Fault; ++Index) {
          const uint64_t Needed = regionOffsets(Tasks[Index].Run).back() * BytesForEachByte;
          Freed.wait(Lock, [&] { return Taken == 0 || Taken + Needed <= Limit || Fault; });
          Taken += Needed;
          Starting(++Started, Tasks.size(), Tasks[Index].Run.Kernel);
          Lock.unlock();
          Judged[Index] = judge(Replays, Tasks[Index].Run, Chosen.Within);
          dropMapUnlessEarly(Judged[Index], Counts);
          Replays.release();
          Lock.lock();
          Taken -= Needed;
          Freed.notify_all();
        }
      }
    } catch (const std::exception &) {
      if (!Lock)
        Lock.lock();
      Fault = std::current_exception();
      Freed.notify_all();
    }
  }

  const std::string &Folder;
  const Options &Chosen;
  const std::vector<Task> &Tasks;
  const Progress &Starting;
  std::vector<Judgement> Judged;
  size_t Jobs = Chosen.Jobs != 0 ? Chosen.Jobs : allowedCpus();
  uint64_t Limit = Chosen.Mebibytes != 0 ? Chosen.Mebibytes << 20U : sysconf(_SC_PHYS_PAGES) / 2 * getpagesize();

  std::mutex Guard;
  std::condition_variable Freed;
  size_t Next = 0, Started = 0;
  uint64_t Taken = 0;
  std::exception_ptr Fault;
};

} // namespace

Comparison compareCapture(const std::string &Folder, const Options &Chosen, const Progress &Starting) {
  capture::LogReader Log(Folder);
  std::vector<Task> Tasks;
  for (uint64_t Number = 1; std::optional<capture::Launch> Run = Log.next(); ++Number)
    if (capture::matchesAny(Chosen.Kernels, Run->Kernel) &&
        (Chosen.Numbers.empty() || std::ranges::count(Chosen.Numbers, Number) != 0))
      Tasks.push_back({Number, std::move(*Run)});
  const uint64_t Offered = Tasks.size();
  if (Chosen.Sample != 0)
    thinOut(Tasks, Chosen.Sample);
  Comparison Result{Folder, Log.opening().Command, howCutShort(Log), Bench(Folder, Chosen, Tasks, Starting).run(),
                    Offered - Tasks.size()};

  const capture::ContentStore Store(Folder);
  std::map<Verdict, uint64_t> Counts;
  for (size_t Index = 0; Index < Tasks.size(); ++Index) {
    Judgement &Found = Result.Launches[Index];
    Found.Number = Tasks[Index].Number;
    dropMapUnlessEarly(Found, Counts);
    if (Counts[Found.Outcome] <= MostIllustrated && (!Found.Differences.empty() || !Found.Findings.empty()) &&
        !Result.Sources.contains(Found.Code))
      Result.Sources[Found.Code] = sourceOf(Store.readProgram(Tasks[Index].Run.Code));
  }
  return Result;
}

} // namespace weft::compare
