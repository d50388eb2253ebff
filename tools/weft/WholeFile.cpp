#include "WholeFile.h"

#include "Failure.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>

namespace weft::cli {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE *)>;

constexpr size_t LargestInput = 256 << 20;

[[noreturn]] void failOn(const char *Action, const std::string &Path, int Error) {
  throw Failure(std::string("cannot ") + Action + ' ' + Path + ": " + std::strerror(Error));
}

bool writeAndFlush(FILE *Out, std::string_view Bytes) {
  return Out && std::fwrite(Bytes.data(), 1, Bytes.size(), Out) == Bytes.size() && std::fflush(Out) == 0;
}

} // namespace

std::string readFile(const std::string &Path) {
  const File In(Path == "-" ? fdopen(dup(STDIN_FILENO), "r") : std::fopen(Path.c_str(), "r"), std::fclose);
  if (!In)
    failOn("read", Path, errno);
  std::string Bytes;
  char Block[1 << 16];
  while (const size_t Count = std::fread(Block, 1, sizeof Block, In.get()))
    if (Bytes.append(Block, Count).size() > LargestInput)
      throw Failure(Path + " is larger than " + std::to_string(LargestInput >> 20U) + " MiB");
  if (std::ferror(In.get()) != 0)
    failOn("read", Path, errno);
  return Bytes;
}

void writeFile(const std::string &Path, std::string_view Bytes) {
  if (Path == "-") {
    if (!writeAndFlush(stdout, Bytes))
      failOn("write", "standard output", errno);
    return;
  }
  struct stat Status;
  const bool InPlace = lstat(Path.c_str(), &Status) == 0 && !S_ISREG(Status.st_mode);
  const std::string Written = InPlace ? Path : Path + ".tmp" + std::to_string(getpid());
  const File Out(std::fopen(Written.c_str(), InPlace ? "w" : "wx"), std::fclose);
  if (writeAndFlush(Out.get(), Bytes) && (InPlace || std::rename(Written.c_str(), Path.c_str()) == 0))
    return;
  const int Error = errno;
  if (Out && !InPlace)
    std::remove(Written.c_str());
  failOn("write", Path, Error);
}

} // namespace weft::cli
