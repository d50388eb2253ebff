#pragma once

#include "weft/abi/Variant.h"

namespace weft::build {

/// What every variant of this process is compiled with: the CPU's own facts, narrowed by the settings.
const abi::CodeOptions &hostCodeOptions();

/// The same for code that is only listed, so that this CPU need not have the instructions.
abi::CodeOptions codeOptionsFor(abi::InstructionSet Instructions);

} // namespace weft::build
