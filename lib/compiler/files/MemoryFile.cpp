#include "weft/compiler/files/MemoryFile.h"

#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace weft::compiler {

MemoryFile::MemoryFile()
    : Descriptor(memfd_create("weftc", MFD_CLOEXEC)), Path("/proc/self/fd/" + std::to_string(Descriptor)) {}

MemoryFile::~MemoryFile() { close(Descriptor); }

bool MemoryFile::fill(std::string_view Bytes) const {
  return write(Descriptor, Bytes.data(), Bytes.size()) == static_cast<ssize_t>(Bytes.size());
}

std::string MemoryFile::contents() const {
  std::string Bytes(std::max<off_t>(lseek(Descriptor, 0, SEEK_END), 0), '\0');
  return pread(Descriptor, Bytes.data(), Bytes.size(), 0) == static_cast<ssize_t>(Bytes.size()) ? Bytes : "";
}

} // namespace weft::compiler
