// The compiler process. The runtime starts it with a socket, and it answers requests until none comes for a while.
#include "Generate.h"
#include "Guard.h"
#include "Symbols.h"
#include "weft/abi/Channel.h"
#include "weft/abi/Fields.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/frontend/Frontend.h"
#include "weft/compiler/layout/Layout.h"
#include "weft/compiler/scalar/Scalar.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdio>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <unistd.h>

using namespace weft;
using namespace weft::compiler;
using weft::abi::MessageKind;

namespace {

constexpr int IdleMilliseconds = 2000;

/// A process whose heap has grown past this exits after its answer, and so gives the memory back.
constexpr intptr_t RetireAtHeapBytes = 256 << 20;

/// Keeps freed memory for the next request: taking pages from the system again costs more than the work done in them.
void tuneAllocator() {
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

struct Answer {
  abi::Message Reply;
  bool Last = false;
};

template <class Result> Answer resultOf(const Result &Value) { return {{MessageKind::Result, abi::encode(Value)}}; }

/// LLD may be unfit to run again after a failure, so that answer is the last.
template <class Step> Answer buildWithTrials(Step Build) {
  bool Failed = false;
  const abi::BuildResult Result = Build([&](const abi::GenerateRequest &Request) {
    abi::GenerateResult Code = generate(Request);
    Failed |= !Code.Succeeded;
    return Code;
  });
  return {resultOf(Result).Reply, Failed};
}

Answer answer(const abi::CompileRequest &Request) {
  // If the host's folder is gone, relative paths must find nothing, and not what an earlier request's folder holds.
  if (chdir(Request.WorkingDirectory.c_str()) != 0 && chdir("/proc/self/fdinfo") != 0)
    return resultOf(abi::BuildResult{.Log = "error: cannot enter the working directory\n"});
  return buildWithTrials([&](const CodeTrial &Trial) { return compile(Request, Trial); });
}

Answer answer(const abi::LinkRequest &Request) {
  return buildWithTrials([&](const CodeTrial &Trial) { return link(Request, Trial); });
}

Answer answer(const abi::LayoutRequest &Request) { return resultOf(describeLayouts(Request)); }

Answer answer(const abi::SymbolRequest &Request) { return resultOf(symbolize(Request)); }

Answer answer(const abi::InventoryRequest &Request) { return resultOf(listCoverage(Request)); }

Answer answer(const abi::scalar::Request &Request) { return resultOf(makeScalar(Request)); }

Answer answer(const abi::GenerateRequest &Request) {
  const abi::GenerateResult Result = generate(Request);
  // LLD may be unfit to run again after a failure.
  return {resultOf(Result).Reply, !Result.Succeeded};
}

Answer refusal() { return {{MessageKind::Fatal, "error: the compiler is from another release of Weft\n"}, true}; }

template <class Request> Answer decodeAndAnswer(std::string_view Bytes) {
  const std::optional<Request> Decoded = abi::decode<Request>(Bytes);
  return Decoded ? answer(*Decoded) : refusal();
}

Answer dispatch(const abi::Message &Request, const BuildLimits &Limits) {
  const RequestTimer Timer(Limits);
  switch (Request.Kind) {
  case MessageKind::Compile: return decodeAndAnswer<abi::CompileRequest>(Request.Payload);
  case MessageKind::Link: return decodeAndAnswer<abi::LinkRequest>(Request.Payload);
  case MessageKind::Generate: return decodeAndAnswer<abi::GenerateRequest>(Request.Payload);
  case MessageKind::Layout: return decodeAndAnswer<abi::LayoutRequest>(Request.Payload);
  case MessageKind::Symbols: return decodeAndAnswer<abi::SymbolRequest>(Request.Payload);
  case MessageKind::Inventory: return decodeAndAnswer<abi::InventoryRequest>(Request.Payload);
  case MessageKind::Scalar: return decodeAndAnswer<abi::scalar::Request>(Request.Payload);
  default: return refusal();
  }
}

std::optional<abi::Message> awaitRequest() {
  pollfd Socket{.fd = abi::CompilerSocket, .events = POLLIN};
  return poll(&Socket, 1, IdleMilliseconds) > 0 ? abi::receiveMessage(abi::CompilerSocket) : std::nullopt;
}

void serve(const BuildLimits &Limits) {
  const char *const HeapStart = static_cast<char *>(sbrk(0));
  while (const std::optional<abi::Message> Request = awaitRequest()) {
    const Answer Done = dispatch(*Request, Limits);
    if (!abi::sendMessage(abi::CompilerSocket, Done.Reply.Kind, Done.Reply.Payload) || Done.Last ||
        static_cast<char *>(sbrk(0)) - HeapStart > RetireAtHeapBytes)
      return;
  }
}

} // namespace

int main(int Count, char **Arguments) {
  BuildLimits Limits;
  if (Count != 3 || !llvm::to_integer(Arguments[1], Limits.Seconds) ||
      !llvm::to_integer(Arguments[2], Limits.MemoryBytes) || fcntl(abi::CompilerSocket, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("weftc is Weft's compiler process, which the driver starts. To compile a file, run `weft build`.\n",
               stderr);
    return 2;
  }
  tuneAllocator();
  guardProcess(Limits);
  serve(Limits);
  _exit(0); // LLVM's destructors take a while and leave nothing behind.
}
