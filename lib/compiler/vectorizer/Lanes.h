#pragma once

#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

struct Bundle;

/// The lanes that run a piece of code.
struct Mask {
  llvm::Value *Bits;
  /// Only cheap code without side effects of its own runs under a mask that may be empty.
  bool MayBeEmpty = false;

  bool isFull() const {
    const auto *Known = llvm::dyn_cast<llvm::Constant>(Bits);
    return Known && Known->isAllOnesValue();
  }
};

/// The wide forms of a region's values, and the operations on lanes that all of widening uses.
class Lanes {
public:
  Lanes(llvm::IRBuilder<> &B, unsigned Width, const ShapeAnalysis &Shapes, Job &Work)
      : B(B), Width(Width), Shapes(Shapes), Work(Work) {}

  llvm::IRBuilder<> &B;
  const unsigned Width;
  const ShapeAnalysis &Shapes;
  Job &Work;

  /// A value with a stride has a scalar form, lane 0's. One whose shape is not scalar has a vector form.
  void setScalar(llvm::Value *V, llvm::Value *Form) { Scalars[V] = Form; }
  void setVector(llvm::Value *V, llvm::Value *Form) { Vectors[V] = Form; }
  /// Sets the form that the value's shape calls for, from all its lanes.
  void setFromLanes(llvm::Value *V, llvm::Value *AllLanes);
  llvm::DenseMap<const Bundle *, llvm::Value *> Bundled;
  /// The blocks that all lanes have run, in the copy of the code that is being emitted.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Unmasked;

  llvm::Value *scalar(llvm::Value *V) const { return Scalars.lookup_or(V, V); }
  llvm::Value *vector(llvm::Value *V);
  llvm::Value *inLane(llvm::Value *V, llvm::Value *Lane);
  llvm::Value *inLastActiveLane(llvm::Value *V, Mask Active);

  /// A vector of a scalar type; of other types, the same structure of vectors.
  llvm::Type *wide(llvm::Type *Ty) const;
  llvm::Value *splat(llvm::Value *Scalar);
  /// 0, Step, 2 * Step and so on.
  llvm::Constant *steps(llvm::Type *Ty, int64_t Step) const;
  llvm::Value *blend(llvm::Value *Condition, llvm::Value *IfSet, llvm::Value *Otherwise);

  Mask full() const { return {llvm::ConstantInt::getTrue(wide(B.getInt1Ty()))}; }
  llvm::Value *asInteger(llvm::Value *Bits);
  llvm::Value *any(llvm::Value *Bits) { return Work.Cpu.anyLane(B, Bits); }
  llvm::Value *all(llvm::Value *Bits) { return Work.Cpu.allLanes(B, Bits); }

  llvm::BasicBlock *newBlock(const llvm::Twine &Name = "");
  llvm::AllocaInst *newVariable(llvm::Type *Ty);

  /// abi::AllocationMargin bytes that inactive lanes may read and write.
  llvm::Value *unusedMemory();

  using Emitter = llvm::function_ref<llvm::Value *()>;
  /// Emits a branch. Both arms give a value of one type, or both give null.
  llvm::Value *ifElse(llvm::Value *Condition, Emitter Likely, Emitter Otherwise);

  using LaneEmitter = llvm::function_ref<llvm::Value *(llvm::Value *Lane)>;
  /// Emits a loop over the set elements of Bits, of which there is at least one, and collects what Body gives in a
  /// value of type Result, unless that is null.
  llvm::Value *forEachActive(llvm::Value *Bits, llvm::Type *Result, LaneEmitter Body);
  /// The same for all lanes, unrolled.
  llvm::Value *forEachLane(llvm::Type *Result, LaneEmitter Body);

private:
  llvm::Value *extractLane(llvm::Value *Wide, llvm::Type *Ty, llvm::Value *Lane);
  llvm::Value *insertLane(llvm::Value *Wide, llvm::Value *Element, llvm::Value *Lane);
  llvm::Value *addSteps(llvm::Value *Base, llvm::Value *Steps);

  llvm::DenseMap<llvm::Value *, llvm::Value *> Scalars, Vectors;
  llvm::DenseMap<std::pair<llvm::Value *, int64_t>, llvm::Value *> Spread;

  llvm::AllocaInst *Unused = nullptr;
};

/// Whether a value of this type widens to one vector.
inline bool isLaneType(llvm::Type *Ty) { return llvm::VectorType::isValidElementType(Ty); }

} // namespace weft::compiler
