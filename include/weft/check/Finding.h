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
  uint32_t Line = 0;
  uint32_t Column = 0; ///< In bytes, from 1; 0 if it is not known.
  std::string Function;
  std::string Source;
};

/// From 1, with the source read as UTF-8.
uint32_t columnInCharacters(const Frame &At);

struct Place {
  std::string Note;
  std::vector<Frame> Frames; ///< From the innermost function to the kernel. Empty for a program without lines.
};

struct Finding {
  std::string Check; ///< One of abi::CheckNames.
  std::string Kernel;
  std::string Message;
  uint64_t Count = 0;
  bool Suppressed = false;
  std::vector<Place> Places; ///< That of the error, and then related ones.
};

/// As a compiler would print it.
std::string toText(const Finding &Found);

/// One line of WEFT_CHECK_LOG, with its end.
std::string toLogLine(const Finding &Found);
std::optional<Finding> parseLogLine(std::string_view Line);

/// Keeps one finding for each place, with the counts of all.
class Findings {
public:
  /// Returns whether its place is new.
  bool add(const Finding &Found);

  const std::vector<Finding> &all() const { return Distinct; }
  /// Of those that are not suppressed. Empty if there are none.
  std::string summary() const;

private:
  std::vector<Finding> Distinct;
  std::map<std::string, size_t> Indices;
};

} // namespace weft::check
