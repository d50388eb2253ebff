#pragma once

#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/target/CostTable.h"
#include "weft/compiler/vectorizer/AccessPlan.h"

namespace weft::compiler {

/// Of one instruction, for a whole vector of work-items.
struct Cost {
  double Cycles = 0; ///< For which it keeps the core busy.
  double Latency = 0;
  double Operations = 0; ///< Of the machine.
};

/// Prices the forms that the vectorizer would give to a function's instructions.
class InstructionCosts {
public:
  InstructionCosts(const Structure &Graph, const ShapeAnalysis &Shapes, unsigned Width, const Job &Work);

  /// For any but a call of a routine. IsRagged says that the mask is seldom full.
  Cost operator()(llvm::Instruction &I, bool IsRagged) const;

  /// The vector registers that a value takes.
  unsigned registersOf(const llvm::Value *V) const;

private:
  unsigned registersFor(llvm::Type *Ty, unsigned Lanes) const;
  Cost ofArithmetic(llvm::Instruction &I) const;
  Cost ofAccess(llvm::Instruction &I, bool IsRagged) const;
  Cost ofGroup(const AccessGroup &Group, bool IsRagged) const;
  Cost ofAtomic(llvm::Instruction &I) const;
  Cost forEachLane(double Cycles) const;

  const ShapeAnalysis &Shapes;
  unsigned Width;
  const CostTable &Cpu;
  AccessPlan Accesses;
};

} // namespace weft::compiler
