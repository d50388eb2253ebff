#pragma once

#include "VectorLoops.h"
#include "weft/compiler/vectorizer/Widener.h"

namespace weft::compiler {

/// Widens a body, with what stands for its parameters and for what it reads of the group's state.
class BodyEmitter {
public:
  /// Reads the group's state here.
  BodyEmitter(llvm::IRBuilder<> &B, llvm::Function &Body, const Group &Current, const Packing &Lanes, Job &Work);

  /// Returns what Widener::emit does.
  llvm::Value *emit(const Group &Items, llvm::Value *Active, llvm::Value *Wanted = nullptr);

  const ShapeAnalysis &shapes() const { return Wide.shapes(); }
  llvm::Value *lastValueOf(llvm::Argument *Parameter) const { return Known.lookup(Parameter); }

private:
  llvm::IRBuilder<> &B;
  llvm::Function &Body;
  Widener Wide;
  Widener::Bindings Known;
};

} // namespace weft::compiler
