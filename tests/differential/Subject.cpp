#include "Subject.h"

#include "Device.h"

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
namespace {

struct PeerGone {};

/// Moves records over a socket in one direction, so that one description of a record serves both ends.
class Wire {
public:
  enum class Direction : uint8_t { Send, Receive };
  Wire(int Socket, Direction Way) : Socket(Socket), Way(Way) {}

  template <typename... T> void operator()(T &...Records) { (move(Records), ...); }

private:
  void moveBytes(void *Data, size_t Size) {
    if (Size == 0)
      return;
    const ssize_t Moved =
        Way == Direction::Send ? send(Socket, Data, Size, MSG_NOSIGNAL) : recv(Socket, Data, Size, MSG_WAITALL);
    if (Moved != static_cast<ssize_t>(Size))
      throw PeerGone();
  }

  template <typename T> void move(T &Record) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      moveBytes(&Record, sizeof(Record));
    } else {
      size_t Size = Record.size();
      move(Size);
      Record.resize(Size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
        moveBytes(Record.data(), Size * sizeof(Record[0]));
      else
        for (auto &Element : Record)
          move(Element);
    }
  }
  void move(ExpectedArgument &A) { (*this)(A.Kind, A.Name, A.Number, A.Before, A.After, A.Uses, A.MayDiffer); }
  void move(Verdict &V) { (*this)(V.Kind, V.Detail); }

  int Socket;
  Direction Way;
};

/// Answers each launch of each case, and leaves a case at its first failure.
void serve(int Socket) {
  Wire In(Socket, Wire::Direction::Receive);
  Wire Out(Socket, Wire::Direction::Send);
  Device Weft;
  for (;;) {
    std::string Text;
    std::vector<Expectation> Expected;
    In(Text, Expected);
    const Case C = parseCase(Text);
    Verdict Result;
    for (size_t I = 0; I < Expected.size() && Result.Kind == Verdict::Outcome::Agrees; ++I) {
      try {
        if (I == 0)
          Weft.build(C);
        Result.Detail = Weft.launch(C.Launches[I], Expected[I]);
        if (!Result.Detail.empty())
          Result.Kind = Verdict::Outcome::Differs;
      } catch (const std::runtime_error &Error) {
        Result = {.Kind = Verdict::Outcome::Refused, .Detail = Error.what()};
      }
      Out(Result);
    }
  }
}

} // namespace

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
  try {
    serve(Socket);
  } catch (const std::exception &Error) {
    std::cerr << Error.what() << '\n';
  } catch (const PeerGone &) {
    std::exit(0); // The end of the trace is written at exit.
  }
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
