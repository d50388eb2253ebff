// The calls that markForChecks leaves for insertChecks. None returns a value.
#pragma once

#include "weft/abi/Checks.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// Takes a variable, whose contents are undefined from here on, and its name as metadata.
inline constexpr llvm::StringRef DeclarationMark = "weft.check.declaration";

/// Takes whether the divisor is zero.
inline constexpr llvm::StringRef DivisionMark = "weft.check.division";

/// Takes whether the pixel lies outside the image, whether it is written, the count of coordinates, the descriptor's
/// address, and three coordinates.
inline constexpr llvm::StringRef ImageMark = "weft.check.image";

/// Before an asynchronous copy, which the whole group must reach.
inline constexpr llvm::StringRef CopyMark = "weft.check.copy";

/// Before a function that the whole sub-group must reach.
inline constexpr llvm::StringRef SubGroupMark = "weft.check.subgroup";

/// Takes whether a rule is broken, its abi::Check, and what to say of it as metadata.
inline constexpr llvm::StringRef RuleMark = "weft.check.rule";

/// Takes a digest of a copy's arguments.
inline constexpr llvm::StringRef AgreementMark = "weft.check.agreement";

/// Under the checks an event is a bit. These take that of a copy, and those of a wait.
inline constexpr llvm::StringRef StartedMark = "weft.check.started", AwaitedMark = "weft.check.awaited";

/// Takes an atomic's address and its abi::MemoryScope.
inline constexpr llvm::StringRef ScopeMark = "weft.check.scope";

/// Takes the way that a branch takes and the number of its ways, or two zeros before the first code of a line.
inline constexpr llvm::StringRef CoverageMark = "weft.check.coverage";

/// The condition may be a vector, of which any element counts.
void markRule(llvm::IRBuilderBase &B, llvm::Value *IsBroken, abi::Check Which, const llvm::Twine &Text);

/// For the arithmetic, the conversions and the subscripts that an instruction of the program itself makes.
void markOperation(llvm::Instruction &I, uint32_t Checks);

/// A call of a builtin, with its mangled name taken apart.
struct BuiltinCall {
  llvm::CallInst &Call;
  llvm::StringRef Name;
  llvm::StringRef Parameters;
};

/// For mul24, mad24 and the conversions.
void markOperands(const BuiltinCall &Builtin, uint32_t Checks);
void markImageAccess(const BuiltinCall &Builtin, uint32_t Checks);
void markPrintf(llvm::CallInst &Call);
void markCoverage(llvm::Function &F);

} // namespace weft::compiler
