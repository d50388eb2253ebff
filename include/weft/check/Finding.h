// What a check has found, in the forms in which the driver and `weft run` pass it on.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::check {

struct Frame {
  std::string File;
  uint32_t Line = 0;   ///< 0 for host code without debugging information, whose File is its executable or library.
  uint32_t Column = 0; ///< In bytes, from 1; 0 if it is not known.
  std::string Function;
  std::string Source;

  auto operator<=>(const Frame &) const = default;
};

/// From 1, with the source read as UTF-8.
uint32_t columnInCharacters(const Frame &At);

struct Place {
  std::string Note;
  std::vector<Frame> Frames; ///< From the innermost function to the kernel. Empty for a program without lines.
  bool IsOfHost = false;     ///< Its frames are those of a call of the API.
};

struct Finding {
  std::string Check;  ///< One of abi::CheckList.
  std::string Kernel; ///< May be empty for a check of the host.
  std::string Message;
  uint64_t Count = 0;
  bool Suppressed = false;
  std::vector<Place> Places; ///< That of the error, and then related ones.
};

/// Stays the same when lines move, and when other lines of the program change.
std::string fingerprintOf(const Finding &Found);

/// As a compiler would print it.
std::string toText(const Finding &Found);

/// One line of WEFT_CHECK_LOG, with its end.
std::string toLogLine(const Finding &Found);
std::optional<Finding> parseLogLine(std::string_view Line);

/// Keeps one finding for each cause, with the counts of all. In a kernel, that is a line or a pair of lines, whichever
/// kernels and callers lead there.
class Findings {
public:
  /// Returns whether it is the first of its cause that is not suppressed.
  bool add(const Finding &Found);

  const std::vector<Finding> &all() const { return Distinct; }
  /// Of those that are not suppressed. Empty if there are none.
  std::string summary() const;

private:
  std::vector<Finding> Distinct;
  std::map<std::string, size_t> Indices;
};

} // namespace weft::check
