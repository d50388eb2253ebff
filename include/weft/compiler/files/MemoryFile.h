#pragma once

#include <string>
#include <string_view>

namespace weft::compiler {

/// A file that has no place on any disk, which may be full or read-only.
class MemoryFile {
public:
  MemoryFile();
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;
  ~MemoryFile();

  int descriptor() const { return Descriptor; }
  const char *path() const { return Path.c_str(); }

  bool fill(std::string_view Bytes) const;
  /// Empty on failure.
  std::string contents() const;

private:
  int Descriptor;
  std::string Path;
};

} // namespace weft::compiler
