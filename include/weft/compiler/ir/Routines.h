// A routine is a function beside the kernel that stays a call: a large one of the program, or a loop that was taken
// out. It holds no barrier, collective or wait.
#pragma once

#include "weft/abi/Schedule.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace weft::compiler {

inline constexpr char RoutineAttribute[] = "weft.routine";

/// On the machine's version of a routine whose loops are to be vectorized along their rounds.
inline constexpr char AlongAttribute[] = "weft.along";

inline void markRoutine(llvm::Function &F, abi::LoopMode Mode) {
  F.addFnAttr(RoutineAttribute, std::to_string(static_cast<unsigned>(Mode)));
}

/// Whether it is code for one work-item still.
inline bool isRoutine(const llvm::Function &F) { return F.hasFnAttribute(RoutineAttribute); }

/// How the work-items of a vector run it.
inline abi::LoopMode modeOf(const llvm::Function &Routine) {
  return abi::LoopMode(Routine.getFnAttributeAsParsedInteger(RoutineAttribute));
}

/// Null unless the instruction calls one.
inline llvm::Function *calledRoutine(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
  llvm::Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

inline llvm::SmallVector<llvm::Function *> definedFunctions(llvm::Module &M) {
  llvm::SmallVector<llvm::Function *> Found;
  for (llvm::Function &F : M)
    if (!F.isDeclaration())
      Found.push_back(&F);
  return Found;
}

/// Erases the routines that no other code reaches.
void eraseUnusedRoutines(llvm::Module &M);

} // namespace weft::compiler
