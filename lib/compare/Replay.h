// The child process that runs launches on Weft. A kernel that crashes or hangs takes only this process with it.
#pragma once

#include "weft/abi/Layout.h"
#include "weft/compare/Comparison.h"

namespace weft::compare {

struct ReplayRequest {
  capture::Launch Run;
  std::string Variation;
  bool DescribeOnly = false; ///< Asks for the parameters, and runs nothing.
};

struct Parameter {
  std::string Name;
  std::string Type;
  bool IsConstant = false;
  abi::ElementLayout Layout;
};

struct ReplayResult {
  std::string Failure;
  bool CaptureLacks = false; ///< The failure is for want of something that could not be recorded.
  bool HasVariables = false; ///< The program has some at its own scope.
  std::vector<Parameter> Parameters;
};

WEFT_FIELDS(ReplayRequest, Run, Variation, DescribeOnly)
WEFT_FIELDS(Parameter, Name, Type, IsConstant, Layout)
WEFT_FIELDS(ReplayResult, Failure, CaptureLacks, HasVariables, Parameters)

/// Answers requests until the socket closes. Launches run in place in Memory, which is a MemoryFile's descriptor.
void serveReplays(int Socket, int Memory, const std::string &Folder, _cl_platform_id *(*OpenWeft)());

} // namespace weft::compare
