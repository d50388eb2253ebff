#include "weft/compare/Comparison.h"

#include "Judge.h"
#include "weft/capture/Log.h"

#include <algorithm>
#include <cstring>

namespace weft::compare {
namespace {

/// For each verdict. Later launches keep their figures, but not their maps.
constexpr uint64_t MostIllustrated = 100;

std::string howCutShort(const capture::LogReader &Log) {
  if (!Log.ending())
    return Log.endsInsideRecord() ? "it ends inside a record" : "the end of its command was not recorded";
  return Log.ending()->Signal == 0 ? "" : std::string("its command was killed: ") + strsignal(Log.ending()->Signal);
}

} // namespace

Comparison compareCapture(const std::string &Folder, const Options &Chosen, const Progress &Starting) {
  // A first pass finds damage to the log before any time is spent.
  capture::LogReader Whole(Folder);
  uint64_t Total = 0;
  while (Whole.next())
    ++Total;
  Comparison Result{Folder, Whole.opening().Command, howCutShort(Whole)};

  capture::LogReader Log(Folder);
  Replayer Replays(Folder, Chosen);
  std::map<Verdict, uint64_t> Counts;
  for (uint64_t Number = 1; Number <= Total; ++Number) {
    const capture::Launch Run = Log.next().value();
    if (!capture::matchesAny(Chosen.Kernels, Run.Kernel) ||
        (!Chosen.Numbers.empty() && std::ranges::count(Chosen.Numbers, Number) == 0))
      continue;
    Starting(Number, Total, Run.Kernel);
    Judgement &Found = Result.Launches.emplace_back(judge(Replays, Run, Chosen.Within));
    Found.Number = Number;
    if (++Counts[Found.Outcome] > MostIllustrated)
      for (Difference &Part : Found.Differences)
        Part.Where = {};
    else if ((!Found.Differences.empty() || !Found.Findings.empty()) && !Result.Sources.contains(Found.Code))
      Result.Sources[Found.Code] = sourceOf(Replays.store().readProgram(Run.Code));
  }
  return Result;
}

} // namespace weft::compare
