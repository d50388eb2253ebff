#include "CommandProcess.h"

#include "Failure.h"

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::cli {
namespace {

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

} // namespace

void become(const std::vector<std::string> &Command) {
  std::vector<char *> Arguments;
  Arguments.reserve(Command.size() + 1);
  for (const std::string &Argument : Command)
    Arguments.push_back(const_cast<char *>(Argument.c_str()));
  Arguments.push_back(nullptr);
  execvp(Arguments[0], Arguments.data());
  const int Error = errno;
  throw Failure("cannot run " + Command[0] + ": " + std::strerror(Error),
                Error == ENOENT ? ExitCode::CommandNotFound : ExitCode::CannotExecute);
}

int runInChild(const std::function<void()> &Become) {
  sigset_t Signals, Before;
  sigemptyset(&Signals);
  for (const int Number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&Signals, Number);
  sigprocmask(SIG_BLOCK, &Signals, &Before);
  const auto OnChild = std::signal(SIGCHLD, SIG_DFL);
  const pid_t Child = fork();
  if (Child < 0)
    throw Failure(std::string("cannot start a process: ") + std::strerror(errno));
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, OnChild);
    sigprocmask(SIG_SETMASK, &Before, nullptr);
    Become();
  }
  return awaitChild(Child, Signals);
}

void dieOf(int Signal) {
  const rlimit NoCore{};
  setrlimit(RLIMIT_CORE, &NoCore);
  std::signal(Signal, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);
  raise(Signal);
  std::_Exit(128 + Signal);
}

} // namespace weft::cli
