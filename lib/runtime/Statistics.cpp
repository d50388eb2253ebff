#include "Statistics.h"

#include "weft/device/Processor.h"
#include "weft/process/ForkSafe.h"
#include "weft/settings/Settings.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

namespace weft {
namespace {

struct Times {
  uint64_t Launches = 0;
  uint64_t Total = 0;
  uint64_t Least = UINT64_MAX;
  uint64_t Most = 0;
};

void printStatistics();

struct Statistics {
  Statistics() { std::atexit(printStatistics); }
  void forgetParent() {
    Kernels.clear();
    Builds.clear();
    Races.clear();
  }

  std::map<std::string, Times> Kernels;
  std::map<std::string, BuildTimes> Builds;
  std::map<std::pair<std::string, uint64_t>, std::vector<Standing>> Races;
};

void printLaunches(const std::map<std::string, Times> &Kernels) {
  std::vector<std::pair<std::string_view, Times>> Rows(Kernels.begin(), Kernels.end());
  std::ranges::sort(Rows, std::greater(), [](const auto &Row) { return Row.second.Total; });
  std::fprintf(stderr, "weft: %12s %10s %12s %12s %12s  kernel\n", "total ms", "launches", "mean us", "least us",
               "most us");
  for (const auto &[Name, Taken] : Rows)
    std::fprintf(stderr, "weft: %12.3f %10" PRIu64 " %12.1f %12.1f %12.1f  %.*s\n", Taken.Total / 1e6, Taken.Launches,
                 Taken.Total / 1e3 / Taken.Launches, Taken.Least / 1e3, Taken.Most / 1e3, static_cast<int>(Name.size()),
                 Name.data());
}

void printStatistics() {
  const ForkSafe<Statistics> All;
  if (All->Kernels.empty())
    return;
  const device::DefaultFloatMode Mode;
  printLaunches(All->Kernels);
  if (!All->Builds.empty())
    std::fprintf(stderr, "weft:\nweft: %12s %14s  code generated for\n", "waited ms", "background ms");
  for (const auto &[Name, Taken] : All->Builds)
    std::fprintf(stderr, "weft: %12.1f %14.1f  %s\n", Taken.Waited / 1e6, Taken.Background / 1e6, Name.c_str());
  for (const auto &[Race, Rows] : All->Races) {
    std::fprintf(stderr, "weft:\nweft: %12s %10s  schedules of %s\n", "ns per item", "result", Race.first.c_str());
    for (const Standing &Row : Rows)
      std::fprintf(stderr, "weft: %12s %10s  %s\n", paceToText(Row.Pace).c_str(), Row.Result, Row.Code.c_str());
  }
}

} // namespace

void countLaunch(const std::string &Kernel, uint64_t Nanoseconds) {
  const ForkSafe<Statistics> All;
  Times &Taken = All->Kernels[Kernel];
  Taken = {Taken.Launches + 1, Taken.Total + Nanoseconds, std::min(Taken.Least, Nanoseconds),
           std::max(Taken.Most, Nanoseconds)};
}

void countBuild(const std::string &Kernel, const BuildTimes &Taken) {
  if (!settings().Stats)
    return;
  const ForkSafe<Statistics> All;
  BuildTimes &Total = All->Builds[Kernel];
  Total = {Total.Waited + Taken.Waited, Total.Background + Taken.Background};
}

void showStandings(const std::string &Kernel, uint64_t Race, std::vector<Standing> Rows) {
  ForkSafe<Statistics>()->Races[{Kernel, Race}] = std::move(Rows);
}

std::string nameOfCode(abi::Tier Effort, const abi::Schedule &Chosen) {
  const std::string Choices = abi::toText(Chosen);
  return (Effort == abi::Tier::Hot ? "hot" : "usual") + (Choices.empty() ? "" : ' ' + Choices);
}

std::string paceToText(uint64_t Pace) {
  constexpr uint64_t PerNanosecond = 1'000'000, PerLastDigit = 100;
  char Text[32];
  std::snprintf(Text, sizeof Text, "%" PRIu64 ".%04" PRIu64, Pace / PerNanosecond, Pace % PerNanosecond / PerLastDigit);
  return Pace == 0 ? "-" : Text;
}

} // namespace weft
