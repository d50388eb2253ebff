#include "Statistics.h"

#include "weft/device/Processor.h"
#include "weft/process/ForkSafe.h"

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
  void forgetParent() { Kernels.clear(); }

  std::map<std::string, Times> Kernels;
};

void printStatistics() {
  const ForkSafe<Statistics> All;
  std::vector<std::pair<std::string_view, Times>> Rows(All->Kernels.begin(), All->Kernels.end());
  if (Rows.empty())
    return;
  const device::DefaultFloatMode Mode;
  std::ranges::sort(Rows, std::greater(), [](const auto &Row) { return Row.second.Total; });
  std::fprintf(stderr, "weft: %12s %10s %12s %12s %12s  kernel\n", "total ms", "launches", "mean us", "least us",
               "most us");
  for (const auto &[Name, Taken] : Rows)
    std::fprintf(stderr, "weft: %12.3f %10" PRIu64 " %12.1f %12.1f %12.1f  %.*s\n", Taken.Total / 1e6, Taken.Launches,
                 Taken.Total / 1e3 / Taken.Launches, Taken.Least / 1e3, Taken.Most / 1e3, static_cast<int>(Name.size()),
                 Name.data());
}

} // namespace

void countLaunch(const std::string &Kernel, uint64_t Nanoseconds) {
  const ForkSafe<Statistics> All;
  Times &Taken = All->Kernels[Kernel];
  Taken = {Taken.Launches + 1, Taken.Total + Nanoseconds, std::min(Taken.Least, Nanoseconds),
           std::max(Taken.Most, Nanoseconds)};
}

} // namespace weft
