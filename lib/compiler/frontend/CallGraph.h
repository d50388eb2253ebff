#pragma once

#include "Recursion.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Error.h>

#include <string>

namespace llvm {
class CallBase;
class Constant;
class Function;
class GlobalValue;
class GlobalVariable;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace weft::abi {
struct KernelDescription;
} // namespace weft::abi

namespace weft::compiler {

/// Follows what the kernels of an executable reach, in time linear in the program however often a function is called.
class CallGraph {
public:
  explicit CallGraph(RecursionStacks Stacks) : Stacks(std::move(Stacks)) {}

  /// Checks that the kernel can become one function, and fills in the memory that it needs and what it calls on.
  llvm::Error addKernel(llvm::Function &Kernel, abi::KernelDescription &Description);

  /// Keeps a variable that the host uses, whether or not a kernel does.
  llvm::Error addVariable(llvm::GlobalVariable &Variable);

  /// Whether an added kernel reaches an instruction that isUnusual.
  bool reachesUnusualCode(const llvm::Function &Kernel) const { return Functions.at(&Kernel).IsUnusual; }

  /// Fails if live code uses assembly, or a function or variable that nothing defines. Takes them out of dead code.
  llvm::Error dropMissingSymbols();

  /// Erases the functions and variables that no added kernel reaches.
  void eraseUnreached(llvm::Module &M) const;

private:
  struct Summary {
    bool Finished = false;
    bool Prints = false;
    bool Enqueues = false;
    bool UsesIntelSubGroups = false;
    bool IsUnusual = false;
    unsigned Depth = 0;
    uint64_t InlinedInstructions = 0;
    uint64_t PrivateBytes = 0; ///< Along the path of calls that needs most, without the stacks of recursion.
    llvm::SmallSetVector<const llvm::Function *, 1> WithStacks;
    llvm::SmallSetVector<llvm::GlobalVariable *, 4> LocalVariables;
  };

  uint64_t stackBytesOf(const Summary &Reached) const;
  llvm::Error visitFunction(llvm::Function &F, unsigned Depth);
  llvm::Error visitCall(llvm::CallBase &Call, unsigned Depth, Summary &Caller);
  llvm::Error visitConstant(llvm::Constant &C, Summary &User);

  RecursionStacks Stacks;
  llvm::DenseMap<const llvm::Function *, Summary> Functions;
  llvm::DenseSet<const llvm::GlobalVariable *> Variables;
  llvm::SmallVector<llvm::GlobalValue *> Roots;
  llvm::MapVector<llvm::Value *, std::string> Missing; ///< With the error that a live use is.
};

} // namespace weft::compiler
