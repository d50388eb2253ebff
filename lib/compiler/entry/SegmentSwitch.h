#pragma once

#include "weft/compiler/barriers/Regions.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// How a group has come to a region. Both are known only at run time.
struct Turn {
  llvm::Value *IsFresh;  ///< The work-items start the region. Otherwise those that had stalled go on.
  llvm::Value *OneByOne; ///< See abi::WaitRecord.
};

/// Runs one vector of work-items through a region in which they may wait, for as far as they get.
class SegmentSwitch {
public:
  /// Emits a region's or a segment's body for the lanes of a mask.
  using BodyEmitter = llvm::function_ref<void(llvm::Function &Body, llvm::Value *Active)>;

  /// NextSegments is the address of the vector's Segment numbers.
  SegmentSwitch(llvm::IRBuilder<> &B, llvm::Value *NextSegments, unsigned Width);

  /// Returns the number of lanes that have not reached the region's end.
  llvm::Value *emit(const RegionGraph &Graph, const Region &Whole, Turn How, llvm::Value *Active, BodyEmitter Emit);

private:
  llvm::Value *all(uint32_t Number) const { return llvm::ConstantInt::get(Numbers, Number); }
  llvm::Value *load() { return B.CreateAlignedLoad(Numbers, NextSegments, llvm::Align(4)); }
  void store(llvm::Value *V) { B.CreateAlignedStore(V, NextSegments, llvm::Align(4)); }
  llvm::Value *withoutThoseThatMustGather(llvm::Value *Next);

  llvm::IRBuilder<> &B;
  llvm::Value *NextSegments;
  llvm::FixedVectorType *Numbers;
};

} // namespace weft::compiler
