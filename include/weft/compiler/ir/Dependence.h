// What values and memory have to do with the work-item that uses them.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace weft::compiler {

/// The dimensions, a bit for each, whose ids flow into each value. It follows operands, and not branches.
class Dependence {
public:
  static constexpr unsigned All = 7;

  explicit Dependence(llvm::Function &F);

  unsigned operator()(const llvm::Value *V) const { return Dimensions.lookup(V); }

private:
  llvm::DenseMap<const llvm::Value *, unsigned> Dimensions;
};

/// Whether nothing but plain loads uses the pointer, or those that derive from it.
bool isOnlyRead(const llvm::Value *Pointer);

/// Whether this is a plain load of memory that nothing changes during the launch.
bool readsConstantMemory(llvm::Instruction &I);

/// Whether the value flows, through integer arithmetic, into an instruction of which this holds.
bool flowsInto(llvm::Value &Source, llvm::function_ref<bool(const llvm::Use &)> IsWanted);

} // namespace weft::compiler
