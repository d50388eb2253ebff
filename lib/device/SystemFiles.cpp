#include "SystemFiles.h"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace weft::device {

std::string readStart(const std::string &Path) {
  const int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return {};
  std::string Text(4096, '\0');
  Text.resize(std::max<ssize_t>(read(File, Text.data(), Text.size()), 0));
  close(File);
  return Text;
}

std::optional<uint64_t> leadingLimit(const std::string &Text) {
  const long long Value = std::strtoll(Text.c_str(), nullptr, 10);
  return Value > 0 ? std::optional<uint64_t>(Value) : std::nullopt;
}

} // namespace weft::device
