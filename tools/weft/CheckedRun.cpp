#include "CheckedRun.h"

#include "Failure.h"
#include "Sarif.h"
#include "WholeFile.h"
#include "weft/check/Suppressions.h"
#include "weft/settings/Settings.h"

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sys/prctl.h>
#include <sys/resource.h>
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

/// Returns the child's status. A signal from the terminal has reached the child by itself.
int awaitChild(pid_t Child, const sigset_t &Signals) {
  for (;;) {
    siginfo_t Received{};
    const int Number = sigwaitinfo(&Signals, &Received);
    if (int Status = 0; Number == SIGCHLD && waitpid(Child, &Status, WNOHANG) == Child)
      return Status;
    if (Number > 0 && Number != SIGCHLD && Received.si_code != SI_KERNEL)
      kill(Child, Number);
  }
}

/// Passes the lines on to the log that the user, or an outer `weft run`, has asked for.
check::Findings takeLog(const std::string &Path) {
  std::ifstream Log(Path);
  std::filesystem::remove(Path);
  check::Findings All;
  for (std::string Line; std::getline(Log, Line);)
    if (const std::optional<check::Finding> Found = check::parseLogLine(Line)) {
      All.add(*Found);
      if (const std::string &Outer = settings().CheckLog; !Outer.empty())
        std::ofstream(Outer, std::ios::app) << Line + '\n';
    }
  return All;
}

[[noreturn]] void dieOf(int Signal) {
  const rlimit NoCore{};
  setrlimit(RLIMIT_CORE, &NoCore);
  std::signal(Signal, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);
  raise(Signal);
  std::_Exit(128 + Signal);
}

} // namespace

void superviseChecks(const std::string &ReportPath, const std::function<void()> &Become) {
  const std::string &Accepted = settings().Suppressions;
  if (std::string Problem; !Accepted.empty() && !check::Suppressions::load(Accepted, Problem))
    throw Failure(Problem, ExitCode::BadUsage);
  // A path that cannot be written should not cost a whole run.
  if (!ReportPath.empty() && ReportPath != "-")
    writeFile(ReportPath, toSarif({}));
  const std::string Log = makeLog();
  setenv("WEFT_CHECK_LOG", Log.c_str(), 1);
  // PyOpenCL would load binaries from unchecked runs, which have no lines.
  setenv("PYOPENCL_NO_CACHE", "1", 0);

  sigset_t Signals, Before;
  sigemptyset(&Signals);
  for (const int Number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&Signals, Number);
  sigprocmask(SIG_BLOCK, &Signals, &Before);
  const auto OnChild = std::signal(SIGCHLD, SIG_DFL);
  const pid_t Child = fork();
  if (Child < 0)
    fail("cannot start a process");
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, OnChild);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
    Become();
  }

  const int Status = awaitChild(Child, Signals);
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
