// Adds the checks of abi/Checks.h to a kernel, in three steps. All but the last come before any optimisation.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::abi {
struct GenerateRequest;
struct InventoryRequest;
struct InventoryResult;
} // namespace weft::abi

namespace weft::compiler {

/// Marks what lowering would lose of one of the program's own functions: its arithmetic, its lines, the variables that
/// it may read before writing them, and calls of builtins that have rules of their own.
void markForChecks(llvm::Function &F, uint32_t Checks);

/// Guards each access and adds the other checks, as ordinary code for one work-item.
///
/// Requires: all is inlined from marked functions, nothing is erased yet, and program-scope variables are still there.
/// Ensures:  the module exports abi::CheckTableSymbol.
void insertChecks(llvm::Function &Kernel, const abi::GenerateRequest &Request);

/// Drops the checks of barriers that all work-items are sure to reach, and turns the rest into calls of the runtime.
/// Only now are they given the work-item's ids, which would otherwise sway the choice of packing.
///
/// Requires: a normalised kernel that takes its queries as parameters. It stays so.
void connectChecks(llvm::Function &Kernel);

abi::InventoryResult listCoverage(const abi::InventoryRequest &Request);

} // namespace weft::compiler
