// The habits of another device's compiler, which a profile asks Weft's to take on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::abi {

struct Macro {
  std::string Name;
  std::string Value; ///< Empty for one that is not defined.

  bool operator==(const Macro &) const = default;
};

struct Dialect {
  uint64_t DefaultVersion = 120; ///< Of OpenCL C, as __OPENCL_C_VERSION__ gives it.
  std::vector<Macro> Macros;
  // In these two, a * at the end stands for any text.
  std::vector<std::string> IgnoredOptions;
  std::vector<std::string> RefusedOptions;
  bool BadOptionsFailBuild = false; ///< They give CL_BUILD_PROGRAM_FAILURE.
  uint64_t TableBytes = 0;          ///< The most that a program's constants may take; 0 for no limit.
};

} // namespace weft::abi
