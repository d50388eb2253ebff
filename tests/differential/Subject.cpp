#include "Subject.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <system_error>

namespace weft::differential {

void Subject::start() {
  int Ends[2];
  std::cout.flush();
  Child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) == 0 ? fork() : -1;
  if (Child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a child");
  close(Ends[Child == 0 ? 0 : 1]);
  Socket = Ends[Child == 0 ? 1 : 0];
  Trace =
      std::filesystem::temp_directory_path() / ("weft-differential-" + std::to_string(Child != 0 ? Child : getpid()));
  if (Child != 0)
    return;
  setenv("WEFT_TRACE", Trace.c_str(), /*replace=*/1);

  for (std::string &Setting : split(Settings, ' '))
    putenv(strdup(Setting.c_str()));
  if (Player.empty())
    playCases(Socket);
  dup2(Socket, STDIN_FILENO);
  execl("/bin/sh", "sh", "-c", ("exec " + Player).c_str(), nullptr);
  _exit(1);
}

int Subject::stop() {
  int Status = 0;
  if (Child > 0) {
    kill(Child, SIGKILL);
    waitpid(Child, &Status, 0);
    close(Socket);
    std::filesystem::remove(Trace);
  }
  Child = 0;
  return Status;
}

std::vector<std::string> Subject::finish() {
  std::vector<std::string> Launches;
  if (Child == 0)
    return Launches;
  shutdown(Socket, SHUT_RDWR);
  siginfo_t Ended{};
  waitid(P_PID, Child, &Ended, WEXITED | WNOWAIT);
  std::ifstream File(Trace);
  for (std::string Entry; std::getline(File, Entry);)
    if (Entry.find(R"("cat":"kernel")") != std::string::npos)
      Launches.push_back(Entry);
  stop();
  return Launches;
}

Verdict Subject::awaitVerdict() {
  pollfd Answer{.fd = Socket, .events = POLLIN};
  if (poll(&Answer, 1, TimeoutSeconds * 1000) == 0) {
    stop();
    return {.Kind = Verdict::Outcome::Hung, .Detail = "no answer in " + std::to_string(TimeoutSeconds) + " s"};
  }
  Verdict Result;
  Wire(Socket, Wire::Direction::Receive)(Result);
  return Result;
}

Verdict Subject::run(const Case &C, const std::vector<Expectation> &Expected) {
  if (Child == 0)
    start();
  Verdict Result;
  size_t Launch = 0;
  try {
    std::string Text = toText(C);
    std::vector<Expectation> Sent = Expected;
    Wire(Socket, Wire::Direction::Send)(Text, Sent);
    while (Launch < Expected.size() && (Result = awaitVerdict()).Kind == Verdict::Outcome::Agrees)
      ++Launch;
  } catch (const PeerGone &) {
    const int Status = stop();
    Result = {.Kind = Verdict::Outcome::Crashed,
              .Detail = WIFSIGNALED(Status) ? strsignal(WTERMSIG(Status)) : "the child exited"};
  }
  Result.Launch = Launch;
  return Result;
}

} // namespace weft::differential
