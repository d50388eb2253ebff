#pragma once

#include "weft/abi/Variant.h"

#include <string>

namespace weft::build {

/// Says why no kernel can run on this CPU. Empty if they can.
std::string diagnoseProcessor();

bool canRun(abi::InstructionSet Instructions);
abi::InstructionSet bestInstructions();
abi::Processor hostProcessor();

/// What every variant of this process is compiled with: the CPU's own facts, narrowed by the settings.
const abi::CodeOptions &hostCodeOptions();

/// The same for code that is only listed, so that this CPU need not have the instructions.
abi::CodeOptions codeOptionsFor(abi::InstructionSet Instructions);

} // namespace weft::build
