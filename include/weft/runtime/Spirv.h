// The little that the runtime itself must know about SPIR-V. The compiler validates and translates it.
#pragma once

#include <CL/cl.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// What the installed translator can take. All of it is empty if there is none, or if the profile has no SPIR-V.
struct SpirvSupport {
  std::vector<cl_version> Versions;
  std::vector<std::string> InstructionSets;
  std::vector<std::string> Extensions;
  std::vector<cl_uint> Capabilities;

  /// False for an OpenCL extension that stands for a part of SPIR-V which is missing.
  bool backs(std::string_view OpenClExtension) const;
};
const SpirvSupport &spirvSupport();

/// It has a header, and after that only whole instructions.
bool looksLikeSpirv(std::string_view Module);

/// The size in bytes of the specialization constant with this id, if the module has one.
std::optional<size_t> specializationConstantSize(std::string_view Module, uint32_t Id);

} // namespace weft
