#include "Reporter.h"

#include "weft/build/Files.h"
#include "weft/check/Suppressions.h"
#include "weft/process/ForkSafe.h"
#include "weft/settings/Settings.h"

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <set>
#include <unistd.h>

namespace weft::check {
namespace {

void printSummary();

struct Reports {
  Reports() {
    // Whoever asks for a log sums it up, over all processes.
    if (settings().CheckLog.empty())
      std::atexit(printSummary);
    if (settings().Suppressions.empty())
      return;
    std::string Problem;
    Accepted = Suppressions::load(settings().Suppressions, Problem);
    if (!Accepted)
      std::fprintf(stderr, "weft: %s\n", Problem.c_str());
  }
  void forgetParent() { Known = {}; }

  std::optional<Suppressions> Accepted;
  Findings Known;
  std::set<std::string> Warnings;
};

void printSummary() { std::fputs(ForkSafe<Reports>()->Known.summary().c_str(), stderr); }

/// One write, so that the lines of several processes stay whole.
bool append(const std::string &Path, const std::string &Lines) {
  const build::Descriptor Log(open(Path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  return Log && write(Log.get(), Lines.data(), Lines.size()) == static_cast<ssize_t>(Lines.size());
}

} // namespace

void report(const Findings &OfLaunch) {
  const std::string &Log = settings().CheckLog;
  std::string Lines;
  for (Finding Found : OfLaunch.all()) {
    const ForkSafe<Reports> All;
    Found.Suppressed = All->Accepted && All->Accepted->accept(Found);
    if (All->Known.add(Found) && !Found.Suppressed)
      std::fputs(toText(Found).c_str(), stderr);
    if (!Log.empty())
      Lines += toLogLine(Found);
  }
  if (!Lines.empty() && !append(Log, Lines))
    warn("cannot write findings to " + Log);
}

void warn(const std::string &Text) {
  if (ForkSafe<Reports>()->Warnings.insert(Text).second)
    std::fprintf(stderr, "weft: %s\n", Text.c_str());
}

} // namespace weft::check
