#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Error.h>

namespace weft::compiler {

class IntrinsicCalls;
class KeptCalls;
class Symbols;
struct Body;

/// Copies a function, and within it all that it calls but for routines, to the builder's block, folding constants on
/// the way.
///
/// Blocks are copied in reverse post-order, and only once a live edge leads to them, so a case that a constant rules
/// out costs nothing, and the functions that it calls are never read. LLVM's inliner works a call at a time instead:
/// it cannot fold a branch on what another call returns, and takes quadratic time on long blocks.
class Inliner {
public:
  Inliner(llvm::IRBuilder<> &Builder, Symbols &Names, IntrinsicCalls &Intrinsics, KeptCalls &Calls)
      : Builder(Builder), Names(Names), Intrinsics(Intrinsics), Calls(Calls) {}

  /// Fills the builder's function, whose entry block must be empty.
  llvm::Error copyFunction(const Body &Source, llvm::ArrayRef<llvm::Value *> Arguments);

  /// Whether it has emitted a trap, as a return without a value.
  bool endsWorkItem() const { return EndsWorkItem; }

private:
  class Expansion;

  llvm::AllocaInst *allocate(llvm::Type *T, llvm::Value *Count, llvm::Align Alignment, const llvm::Value &Origin);

  llvm::IRBuilder<> &Builder;
  Symbols &Names;
  IntrinsicCalls &Intrinsics;
  KeptCalls &Calls;
  bool EndsWorkItem = false;
  llvm::DenseMap<const llvm::Value *, llvm::AllocaInst *> LargeVariables;
};

} // namespace weft::compiler
