#pragma once

#include "weft/compiler/target/Target.h"

namespace weft::compiler {

std::unique_ptr<Target> makeX86(abi::InstructionSet Instructions, abi::Processor Tuning);
std::unique_ptr<Target> makeAArch64(abi::InstructionSet Instructions);

} // namespace weft::compiler
