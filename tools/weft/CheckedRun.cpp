#include "CheckedRun.h"

#include "CommandProcess.h"
#include "Failure.h"
#include "Sarif.h"
#include "WholeFile.h"
#include "weft/check/Suppressions.h"
#include "weft/settings/Settings.h"

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::cli {
namespace {

[[noreturn]] void fail(const std::string &What) { throw Failure(What + ": " + std::strerror(errno)); }

std::string makeLog() {
  std::string Path = std::filesystem::absolute(std::filesystem::temp_directory_path() / "weft-findings-XXXXXX");
  const int File = mkstemp(Path.data());
  if (File < 0)
    fail("cannot make the file " + Path);
  close(File);
  return Path;
}

/// Passes the lines on to the log that the user, or an outer `weft run`, has asked for.
check::Findings takeLog(const std::string &Path) {
  std::ifstream Log(Path);
  std::filesystem::remove(Path);
  const std::string &Outer = settings().CheckLog;
  check::Findings All;
  bool IsPassedOn = true;
  for (std::string Line; std::getline(Log, Line);)
    if (const std::optional<check::Finding> Found = check::parseLogLine(Line)) {
      All.add(*Found);
      if (!Outer.empty() && (std::ofstream(Outer, std::ios::app) << Line + '\n').flush().fail())
        IsPassedOn = false;
    }
  if (!IsPassedOn)
    std::fprintf(stderr, "weft: cannot write findings to %s\n", Outer.c_str());
  return All;
}

} // namespace

void superviseChecks(const std::string &ReportPath, const std::function<void()> &Become) {
  const std::string &Accepted = settings().Suppressions;
  if (std::string Problem; !Accepted.empty() && !check::Suppressions::load(Accepted, Problem))
    throw Failure(Problem, ExitCode::BadUsage);
  // A path that cannot be written should not cost a whole run. But a pipe must get only one report.
  if (std::error_code Ignored;
      !ReportPath.empty() && ReportPath != "-" && !std::filesystem::is_other(ReportPath, Ignored))
    writeFile(ReportPath, toSarif({}));
  const std::string Log = makeLog();
  setenv("WEFT_CHECK_LOG", Log.c_str(), 1);

  const int Status = runInChild(Become);
  const check::Findings All = takeLog(Log);
  const std::string Summary = All.summary();
  std::fputs(Summary.c_str(), stderr);
  if (!ReportPath.empty())
    writeFile(ReportPath, toSarif(All.all()));
  std::fflush(stdout);
  if (WIFSIGNALED(Status))
    dieOf(WTERMSIG(Status));
  std::exit(WEXITSTATUS(Status) == 0 && !Summary.empty() ? static_cast<int>(ExitCode::FoundErrors)
                                                         : WEXITSTATUS(Status));
}

} // namespace weft::cli
