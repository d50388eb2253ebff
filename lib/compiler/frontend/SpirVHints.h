#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace weft::compiler {

/// For each variable that the host may access, by its symbol: the name that the host uses.
using HostNames = std::map<std::string, std::string>;

/// Removes what only advises an optimiser, and the validator or the translator rejects. DPC++ emits much of it unasked.
/// Requires: the instructions fill the module exactly.
HostNames dropHints(std::vector<uint32_t> &Words);

bool isHintCapability(uint32_t Capability);

/// Removes the instructions of all debugging instruction sets, and tells whether there were any.
bool dropDebugInfo(std::vector<uint32_t> &Words);

/// The entry points with the execution mode Finalizer, which the translator drops.
std::vector<std::string> finalizerNames(std::vector<uint32_t> &Words);

/// From SPIR-V 1.4 on, an entry point must list the variables that it uses, and DPC++ leaves some out. Nothing reads
/// the lists, so this puts all variables in each.
void listVariablesInEntryPoints(std::vector<uint32_t> &Words);

/// Turns each printf and each reading of the clock into OpUndef. SPIRV-Tools rejects some of the formats and scopes
/// that compilers give them.
void hideFromValidator(std::vector<uint32_t> &Words);

} // namespace weft::compiler
