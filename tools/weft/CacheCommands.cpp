#include "CacheCommands.h"

#include "Failure.h"
#include "weft/build/Cache.h"

#include <fmt/format.h>

namespace weft::cli {
namespace {

std::string mebibytes(uint64_t Bytes) { return fmt::format("{:.1f} MiB", static_cast<double>(Bytes) / (1 << 20)); }

} // namespace

void showCache() {
  const build::Cache &Cache = build::Cache::ofProcess();
  const build::CacheUsage Usage = Cache.usage();
  fmt::print("Folder    {}\nPrograms  {}\nKernels   {}\nRaces     {}\nSize      {} of {}\n", Cache.folder(),
             Usage.Programs, Usage.Kernels, Usage.Races, mebibytes(Usage.Bytes), mebibytes(Cache.limit()));
  if (const std::string Problem = Cache.diagnose(); !Problem.empty())
    fmt::print("Nothing is stored: {}.\n", Problem);
}

void clearCache() {
  const build::Cache &Cache = build::Cache::ofProcess();
  const build::CacheUsage Before = Cache.usage();
  Cache.clear();
  if (Before.Bytes != 0 && Cache.usage().Bytes >= Before.Bytes)
    throw Failure(fmt::format("cannot remove the files in {}", Cache.folder()));
  fmt::print("Removed {} programs, {} kernels and {} races, {}\n", Before.Programs, Before.Kernels, Before.Races,
             mebibytes(Before.Bytes));
}

} // namespace weft::cli
