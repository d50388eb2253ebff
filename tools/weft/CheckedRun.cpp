#include "CheckedRun.h"

#include "CommandProcess.h"
#include "Failure.h"
#include "Lcov.h"
#include "Sarif.h"
#include "WholeFile.h"
#include "weft/check/Suppressions.h"
#include "weft/check/Tally.h"
#include "weft/settings/Settings.h"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

/// Holds the files through which the command's processes report.
class Mailboxes {
public:
  Mailboxes() : Folder(fs::absolute(fs::temp_directory_path() / "weft-run-XXXXXX")) {
    if (!mkdtemp(Folder.data()))
      throw Failure("cannot make the folder " + Folder + ": " + std::strerror(errno));
  }
  ~Mailboxes() {
    // The child that fails to become the command gets here too.
    if (std::error_code Ignored; getpid() == Owner)
      fs::remove_all(Folder, Ignored);
  }

  /// Makes a file of so many zeros, which the variable names.
  std::string add(const char *Variable, size_t Bytes = 0) const {
    const std::string Path = Folder + '/' + Variable;
    writeFile(Path, std::string(Bytes, '\0'));
    setenv(Variable, Path.c_str(), 1);
    return Path;
  }

private:
  std::string Folder;
  pid_t Owner = getpid();
};

/// Passes the lines on to the file that the user, or an outer `weft run`, has asked for.
void takeLines(const std::string &Path, const std::string &Outer,
               const std::function<void(const std::string &)> &Take) {
  std::ifstream Log(Path);
  bool IsPassedOn = true;
  for (std::string Line; std::getline(Log, Line);) {
    Take(Line);
    IsPassedOn &= Outer.empty() || !(std::ofstream(Outer, std::ios::app) << Line + '\n').flush().fail();
  }
  if (!IsPassedOn)
    fmt::print(stderr, "weft: cannot write findings to {}\n", Outer);
}

struct Outcome {
  check::Findings Causes;
  std::map<std::string, check::Finding> Unaccepted; ///< By fingerprint.
  check::Coverage Covered;
  uint64_t Builds = 0;
  uint64_t Launches = 0;
  int Status = 0; ///< As waitpid gives it.
};

Outcome runAndCollect(const Supervision &Wanted, check::Suppressions &Accepted, const std::function<void()> &Become) {
  const Mailboxes Files;
  const std::string Findings = Files.add("WEFT_CHECK_LOG"),
                    Coverage = Wanted.Coverage.empty() ? "" : Files.add("WEFT_COVERAGE_LOG");
  const check::Tally *Tally = check::mapTally(Files.add("WEFT_TALLY", sizeof(check::Tally)));
  Outcome Result{.Status = runInChild(Become)};
  if (Tally) {
    check::count(&check::Tally::Builds, Result.Builds = Tally->Builds);
    check::count(&check::Tally::Launches, Result.Launches = Tally->Launches);
  }
  takeLines(Findings, settings().CheckLog, [&](const std::string &Line) {
    const std::optional<check::Finding> Found = check::parseLogLine(Line);
    if (!Found)
      return;
    Result.Causes.add(*Found);
    if (Found->Suppressed)
      Accepted.accept(*Found);
    else if (!Wanted.NewBaseline.empty())
      Result.Unaccepted.emplace(check::fingerprintOf(*Found), *Found);
  });
  takeLines(Coverage, settings().CoverageLog,
            [&](const std::string &Line) { check::addLogLine(Line, Result.Covered); });
  return Result;
}

/// A path that cannot be written should not cost a whole run. But a pipe must get only one report.
void requireWritable(const std::string &Path, const std::string &Empty) {
  if (std::error_code Ignored; !Path.empty() && Path != "-" && !fs::is_other(Path, Ignored))
    writeFile(Path, Empty);
}

void writeBaseline(const std::string &Path, const Outcome &Result) {
  std::vector<check::Finding> All;
  All.reserve(Result.Unaccepted.size());
  for (const auto &[Fingerprint, Found] : Result.Unaccepted)
    All.push_back(Found);
  writeFile(Path, check::toBaseline(All));
  fmt::print(stderr, "weft: the baseline {} now accepts these findings: {}\n", Path, All.size());
}

} // namespace

void supervise(const Supervision &Wanted, const std::function<void()> &Become) {
  std::string Problem;
  std::optional<check::Suppressions> Accepted =
      check::Suppressions::load({settings().Suppressions, settings().Baseline}, Problem);
  if (!Accepted)
    throw Failure(Problem, ExitCode::BadUsage);
  requireWritable(Wanted.Report, toSarif({}, 0, 0));
  requireWritable(Wanted.Coverage, "");

  const Outcome Result = runAndCollect(Wanted, *Accepted, Become);
  const std::string Summary = Result.Causes.summary();
  std::fputs(Summary.c_str(), stderr);
  if (const std::string Unused = Accepted->listUnused(settings().Checks); !Unused.empty())
    fmt::print(stderr, "weft: these suppressions matched nothing:\n{}", Unused);
  if (Result.Launches == 0 && (Wanted.RequiresLaunch || settings().probes() != 0))
    fmt::print(stderr, "weft: {}: the command launched no kernel on Weft{}\n",
               Wanted.RequiresLaunch ? "error" : "warning",
               settings().Profile.empty() ? "; if it wants a GPU, add --profile gpu" : "");
  if (!Wanted.Report.empty())
    writeFile(Wanted.Report, toSarif(Result.Causes.all(), Result.Builds, Result.Launches));
  if (!Wanted.Coverage.empty())
    writeLcov(Wanted.Coverage, Result.Covered);
  if (!Wanted.NewBaseline.empty() && !WIFSIGNALED(Result.Status))
    writeBaseline(Wanted.NewBaseline, Result);
  std::fflush(stdout);
  if (WIFSIGNALED(Result.Status))
    dieOf(WTERMSIG(Result.Status));
  const ExitCode Own = !Summary.empty() && Wanted.NewBaseline.empty()  ? ExitCode::FoundErrors
                       : Result.Launches == 0 && Wanted.RequiresLaunch ? ExitCode::NothingLaunched
                                                                       : ExitCode::Success;
  std::exit(WEXITSTATUS(Result.Status) != 0 ? WEXITSTATUS(Result.Status) : static_cast<int>(Own));
}

} // namespace weft::cli
