#include "Linker.h"

#include "Libraries.h"

#include <lld/Common/Driver.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace weft::compiler {
namespace {

/// Few segments make dlopen quick. Profilers tell files apart by the build id.
constexpr const char *Options[] = {"ld.lld",           "-shared",         "-Bsymbolic",     "--no-undefined",
                                   "--threads=1",      "--no-rosegment",  "-znorelro",      "-znow",
                                   "--hash-style=gnu", "--build-id=fast", "--eh-frame-hdr", "--output=-"};

} // namespace

Expected<std::string> linkSharedObject(StringRef Object) {
  Expected<std::set<std::string>> Libraries = librariesFor(Object);
  if (!Libraries)
    return Libraries.takeError();

  const int Descriptor = memfd_create("kernel.o", MFD_CLOEXEC);
  if (Descriptor < 0)
    return createStringError("cannot hold the object file: " + errnoAsErrorCode().message());
  raw_fd_ostream Input(Descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  Input << Object;
  if (const std::error_code Failure = Input.error()) {
    Input.clear_error();
    return createStringError("cannot hold the object file: " + Failure.message());
  }

  const std::string InputPath = "/proc/self/fd/" + std::to_string(Descriptor);
  SmallVector<const char *, 20> Arguments(std::begin(Options), std::end(Options));
  Arguments.push_back(InputPath.c_str());
  for (const std::string &Library : *Libraries)
    Arguments.push_back(Library.c_str());

  // LLD writes "-" to the real standard output, whatever stream it is given.
  const int Output = memfd_create("kernel.so", MFD_CLOEXEC);
  if (Output < 0)
    return createStringError("cannot hold the kernel: " + errnoAsErrorCode().message());
  const raw_fd_ostream OutputOwner(Output, /*shouldClose=*/true);
  const int Saved = dup(STDOUT_FILENO);
  dup2(Output, STDOUT_FILENO);
  std::string Diagnostics;
  raw_string_ostream Errors(Diagnostics);
  const lld::Result Linked = lld::lldMain(Arguments, Errors, Errors, {{lld::Gnu, &lld::elf::link}});
  outs().flush();
  dup2(Saved, STDOUT_FILENO);
  close(Saved);
  if (Linked.retCode != 0 || !Linked.canRunAgain)
    return createStringError("cannot link the kernel: " + StringRef(Diagnostics).rtrim());
  const auto SharedObject = MemoryBuffer::getOpenFile(Output, "kernel.so", /*FileSize=*/-1);
  if (!SharedObject)
    return errorCodeToError(SharedObject.getError());
  return (*SharedObject)->getBuffer().str();
}

} // namespace weft::compiler
