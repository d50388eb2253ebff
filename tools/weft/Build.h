// `weft build`: the compiler, offline.
#pragma once

#include "weft/abi/Requests.h"

#include <string>
#include <vector>

namespace weft::cli {

struct BuildCommand {
  std::vector<std::string> Words; ///< The file and OpenCL's build options, in any order.
  std::string Output;
  bool Explain = false;
  abi::Listing Show = abi::Listing::None;
  bool ShowSchedules = false;
  bool TimePasses = false;
  std::vector<std::string> DumpAfter;

  // The variant that is explained or listed.
  std::string Kernel; ///< Empty for all.
  bool Hot = false;
  abi::VariantKey Key;
  std::vector<uint32_t> LocalSize, GlobalSize;
  std::vector<std::string> Fixed; ///< Each is ARGUMENT=VALUE, with the argument's name or index.
};

void buildProgram(const BuildCommand &Command);

} // namespace weft::cli
