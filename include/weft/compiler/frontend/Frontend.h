#pragma once

#include "weft/abi/Requests.h"

namespace weft::compiler {

/// Turns OpenCL C or SPIR-V into unoptimised spir64 IR, and links it if the request says so.
abi::BuildResult compile(const abi::CompileRequest &Request);

/// Links objects and libraries. An executable is checked, so that generating code for it does not fail.
abi::BuildResult link(const abi::LinkRequest &Request);

} // namespace weft::compiler
