#pragma once

#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/IR/IRBuilder.h>

#include <memory>

namespace weft::compiler {

class AccessPlan;
class Job;
class Lanes;

/// An edge with more registers to blend is skipped where no lane takes it.
inline constexpr uint64_t UntestedBlends = 12;

/// Emits a region's code for one vector of work-items. It is total: every instruction has at least a per-lane form.
///
/// Requires: a normalised function without barriers of the group.
class Widener {
public:
  Widener(llvm::Function &Region, const Packing &Lanes, Job &Work);
  Widener(llvm::Function &Routine, unsigned Width, llvm::ArrayRef<Shape> Parameters, Job &Work);
  ~Widener();

  /// What stands for the region's parameters, and for instructions that the caller has run already: lane 0's value,
  /// or all lanes' where the shape is varying.
  using Bindings = llvm::DenseMap<llvm::Value *, llvm::Value *>;

  /// Emits at the builder's place, in another function, and leaves the builder after the code. At least one bit of
  /// Active is set. Variables are left in allocas. With MayDuplicate, code under a varying branch also gets a copy
  /// for when all lanes take it. Returns what stands for Wanted, a uniform value of the entry block, if there is one.
  llvm::Value *emit(llvm::IRBuilder<> &B, const Bindings &Known, llvm::Value *Active, bool MayDuplicate,
                    llvm::Value *Wanted) const;

  /// Emits a routine as the rest of a function. L knows the forms of its parameters.
  void emitWithReturn(Lanes &L, llvm::Value *Active) const;

  const ShapeAnalysis &shapes() const { return Shapes; }

private:
  unsigned Width;
  Job &Work;
  Structure Graph;
  ShapeAnalysis Shapes;
  std::unique_ptr<AccessPlan> Plan;
};

} // namespace weft::compiler
