// What CL_PROGRAM_BINARIES gives: a portable module behind a magic number, a format version and a checksum.
#pragma once

#include "weft/abi/Program.h"

#include <optional>
#include <string>
#include <string_view>

namespace weft::build {

std::string encodeProgramBinary(const abi::PortableModule &Module);

/// Gives nothing, and says why in Reason, if the bytes are damaged, foreign or from a later release.
std::optional<abi::PortableModule> decodeProgramBinary(std::string_view Bytes, std::string &Reason);

} // namespace weft::build
