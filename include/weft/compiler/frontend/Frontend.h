#pragma once

#include "weft/abi/Requests.h"

#include <functional>

namespace weft::compiler {

/// Generates a kernel's machine code. It is asked about each kernel for which that might fail, so that the build fails
/// and not a launch.
using CodeTrial = std::function<abi::GenerateResult(const abi::GenerateRequest &)>;

/// Turns OpenCL C or SPIR-V into unoptimised spir64 IR, and links it if the request says so.
abi::BuildResult compile(const abi::CompileRequest &Request, const CodeTrial &Trial = nullptr);

/// Links objects and libraries. An executable is checked, so that generating code for it does not fail.
abi::BuildResult link(const abi::LinkRequest &Request, const CodeTrial &Trial = nullptr);

} // namespace weft::compiler
