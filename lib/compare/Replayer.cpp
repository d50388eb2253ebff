#include "Replayer.h"

#include "weft/abi/Channel.h"
#include "weft/abi/Program.h"
#include "weft/capture/Folder.h"
#include "weft/check/Finding.h"
#include "weft/files/Digest.h"
#include "weft/files/MemoryFile.h"

#include <bit>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <mutex>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weft::compare {
namespace {

constexpr uint32_t WidestSubGroup = 64;

/// A variation may keep a loop from ending. It may also run on one thread, without vectors.
double secondsForVariation(double ReferenceSeconds) { return 30 + 200 * ReferenceSeconds; }

/// The user's settings stay, but for those that would change a result or write a file.
void becomeReference(const std::string &CheckLog) {
  for (const char *Name : {"WEFT_VARY", "WEFT_SHUFFLE", "WEFT_PROFILE", "WEFT_CHECK", "WEFT_CHECK_LOG",
                           "WEFT_COVERAGE_LOG", "WEFT_FAIL", "WEFT_TRACE"})
    unsetenv(Name);
  setenv("WEFT_REFERENCE", "1", 1);
  if (!CheckLog.empty()) {
    setenv("WEFT_CHECK", "kernels,restrict", 1);
    setenv("WEFT_CHECK_LOG", CheckLog.c_str(), 1);
  }
  const int Nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(Nowhere, STDOUT_FILENO);
  dup2(Nowhere, STDERR_FILENO);
  const rlimit NoCore{};
  setrlimit(RLIMIT_CORE, &NoCore);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::array<uint32_t, 2> positionOf(const check::Finding &Found) {
  if (Found.Places.empty() || Found.Places[0].Frames.empty())
    return {};
  return {Found.Places[0].Frames[0].Line, Found.Places[0].Frames[0].Column};
}

} // namespace

class Replayer::Child {
public:
  explicit Child(const Replayer &Owner, const std::string &CheckLog = "") {
    // Another thread's child must not inherit this one's end, or its crash would go unseen.
    static std::mutex Forking;
    const std::scoped_lock Lock(Forking);
    int Ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
      throw capture::systemError("make", "a socket");
    Socket = files::Descriptor(Ends[0]);
    const files::Descriptor Theirs(Ends[1]);
    if (Id = fork(); Id < 0)
      throw capture::systemError("start", "a process");
    if (Id == 0) {
      becomeReference(CheckLog);
      serveReplays(Theirs.get(), Owner.Memory.descriptor(), Owner.Folder, Owner.Chosen.OpenWeft);
      _exit(0);
    }
  }

  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child() { end(); }

  bool isAlive() const { return Id != 0; }

  ReplayResult ask(const ReplayRequest &Request, double Seconds) {
    abi::sendMessage(Socket.get(), abi::MessageKind::Result, abi::encode(Request));
    pollfd Answer{.fd = Socket.get(), .events = POLLIN};
    if (TEMP_FAILURE_RETRY(poll(&Answer, 1, static_cast<int>(Seconds * 1000))) <= 0) {
      end();
      return {"the replay took longer than " + std::to_string(static_cast<int>(Seconds)) + " s"};
    }
    if (const std::optional<abi::Message> Reply = abi::receiveMessage(Socket.get()))
      return abi::decode<ReplayResult>(Reply->Payload).value_or(ReplayResult{"the replay corrupted its process"});
    const int Status = end();
    return {std::string("the replay crashed: ") + (WIFSIGNALED(Status) ? strsignal(WTERMSIG(Status)) : "it exited")};
  }

private:
  int end() {
    int Status = 0;
    if (const pid_t Running = std::exchange(Id, 0)) {
      kill(Running, SIGKILL);
      waitpid(Running, &Status, 0);
    }
    return Status;
  }

  files::Descriptor Socket;
  pid_t Id = 0;
};

Replayer::Replayer(std::string Folder, const Options &Chosen)
    : Folder(Folder), Chosen(Chosen), Store(std::move(Folder)) {}

Replayer::~Replayer() = default;

void Replayer::choose(const capture::Launch &Run, std::string Before) {
  Current = &Run;
  Prelude = std::move(Before);
  Memory.layOut(Run);
  Held.clear();
  for (const capture::Region &Part : Run.Regions)
    Held.push_back({Part.Before.Size, std::vector<capture::Digest>(Part.Before.Pieces.size())});
}

ReplayResult Replayer::ask(std::unique_ptr<Child> &Process, ReplayRequest Request, double Seconds) {
  Request.Prelude = Prelude;
  if (!Process || !Process->isAlive())
    Process = std::make_unique<Child>(*this);
  return Process->ask(Request, Seconds);
}

ReplayResult Replayer::replay(std::unique_ptr<Child> &Process, const ReplayRequest &Request, double Seconds) {
  const auto ForEachPiece = [&](auto Visit) {
    for (uint32_t Region = 0; Region < Held.size(); ++Region)
      for (size_t Index = 0; Index < Held[Region].Pieces.size(); ++Index)
        Visit(Region, Index, Held[Region].Pieces[Index]);
  };
  ForEachPiece([&](uint32_t Region, size_t Index, const capture::Digest &Piece) {
    if (const capture::Contents &Input = Current->Regions[Region].Before; Piece != Input.Pieces[Index])
      Memory.write(Region, Index * capture::PieceBytes, Store.readPiece(Input, Index));
  });
  ReplayResult Result = ask(Process, Request, Seconds);
  ForEachPiece([&](uint32_t Region, size_t Index, capture::Digest &Piece) {
    Piece = files::digestOf(Memory.readPiece(Region, Index));
  });
  return Result;
}

bool Replayer::hasVendorsSubGroups() const {
  return std::has_single_bit(Current->SubGroupSize) && Current->SubGroupSize <= WidestSubGroup;
}

std::string Replayer::fullVariation(const std::string &Variation) const {
  // Shorter rows may imply shorter sub-groups.
  const bool IsDefault = Current->SubGroupSize == abi::DefaultSubGroupSize &&
                         (Current->Local[0] == 0 || Current->Local[0] >= abi::DefaultSubGroupSize);
  if (!hasVendorsSubGroups() || IsDefault)
    return Variation;
  return Variation + (Variation.empty() ? "" : ",") + "sub-group=" + std::to_string(Current->SubGroupSize);
}

ReplayResult Replayer::run() {
  const auto Start = std::chrono::steady_clock::now();
  ReplayResult Result = replay(Reference, {*Current, fullVariation("")}, Chosen.Seconds);
  ReferenceSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - Start).count();
  return Result;
}

bool Replayer::vary(const std::string &Variation, std::optional<capture::Extent> Local) {
  ReplayRequest Request{*Current, fullVariation(Variation)};
  Request.Run.Local = Local.value_or(Current->Local);
  const double Seconds = std::min<double>(Chosen.Seconds, secondsForVariation(ReferenceSeconds));
  return replay(Reference, Request, Seconds).Failure.empty();
}

std::vector<Finding> Replayer::check(std::string &Failure) {
  const files::MemoryFile Log;
  if (Log.descriptor() < 0)
    throw capture::systemError("make", "a file in memory");
  auto Checker = std::make_unique<Child>(*this, Log.path());
  Failure = replay(Checker, {*Current, fullVariation("")}, Chosen.Seconds).Failure;
  std::vector<Finding> Findings;
  std::ifstream Lines(Log.path());
  for (std::string Line; std::getline(Lines, Line);)
    if (const std::optional<check::Finding> Found = check::parseLogLine(Line); Found && !Found->Suppressed)
      Findings.push_back({Found->Check, Found->Message, check::toText(*Found), positionOf(*Found)});
  if (!Findings.empty())
    Reference.reset(); // The kernel may have written anywhere in it.
  return Findings;
}

const std::vector<Parameter> &Replayer::parameters() {
  std::optional<std::vector<Parameter>> &Known = memo().Parameters;
  if (!Known)
    Known = ask(Reference, {.Run = *Current, .Wants = Wish::Layouts}, Chosen.Seconds).Parameters;
  return *Known;
}

abi::scalar::Kernel Replayer::steps(const abi::scalar::Freedoms &Allowed) {
  ReplayResult Result = ask(Reference, {.Run = *Current, .Wants = Wish::Steps, .Allowed = Allowed}, Chosen.Seconds);
  return Result.Failure.empty() ? std::move(Result.Steps) : abi::scalar::Kernel{.Log = Result.Failure};
}

Replayer::Memo &Replayer::memo() { return Memos[abi::encode(Current->Code, Current->Kernel)]; }

} // namespace weft::compare
