// A kernel with its launches, in a form that is also a plain OpenCL C file.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace weft::differential {

/// The one kernel of every case.
inline constexpr char KernelName[] = "run";

/// Elements in each `local` argument and array of a case, and so the limit of a group's size.
inline constexpr uint64_t MaxGroupSize = 256;

struct Range {
  uint32_t Dimensions = 1;
  std::array<uint64_t, 3> Offset{0, 0, 0};
  std::array<uint64_t, 3> Global{1, 1, 1};
  std::array<uint64_t, 3> Local{1, 1, 1};
  bool HasLocal = false; ///< Else the device chooses, and the kernel must not be able to tell.
};

struct Launch {
  Range Items;
  bool GuardsStart = false; ///< Each buffer starts at a guard page, instead of ending at one.
  /// Address space by which each buffer claims to be longer, so that the launch gets the variant for large data.
  uint64_t SpareMebibytes = 0;
  std::map<std::string, int64_t> Integers; ///< Arguments by name. Any other gets bytes that follow from its name.
};

/// As text, a case is its source after lines like these:
///
///     // options: -cl-std=CL2.0
///     // launch: global=33,2 local=16,1 offset=5,0 guard=start spare=64 n=61
struct Case {
  std::string Options;
  std::vector<Launch> Launches;
  std::string Source;
};

std::string toText(const Launch &L);
std::string toText(const Case &C);

/// Throws std::invalid_argument for a bad or missing launch.
Case parseCase(const std::string &Text);
Case readCase(const std::filesystem::path &File);

std::vector<std::string> split(const std::string &Text, char Separator);

} // namespace weft::differential
