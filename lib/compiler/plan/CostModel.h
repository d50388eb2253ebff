// The one cost model: how long a kernel takes under a packing.
#pragma once

#include "Behaviour.h"
#include "weft/abi/Schedule.h"
#include "weft/compiler/ir/Dependence.h"

#include <map>
#include <memory>

namespace weft::compiler {

class Job;

struct Estimate {
  double Cycles = 0; ///< For one vector.
  double Size = 0;   ///< In instructions of the machine.
  std::vector<abi::LoopMode> Loops;
  bool Scatters = false; ///< Some lanes touch a cache line each.
};

class CostModel {
public:
  /// Lanes whose code can tell that they run in step must keep to that where they write.
  CostModel(llvm::Function &Kernel, bool KeepsStep, const Job &Work);
  ~CostModel();

  /// Gives each loop its cheapest mode, or with OnlyLanes none but that. Filled is the share of the lanes that rows
  /// fill. Lanes may be refilled at a block.
  Estimate estimate(const Packing &Lanes, double Filled, bool OnlyLanes, const llvm::BasicBlock *RefilledAt = nullptr);

  /// Where lanes are most likely to idle for long: the header of a ragged loop, or a long way that few take. May be
  /// null.
  llvm::BasicBlock *placeToRegroup() const;

  /// These modes, with one for each loop, and Lanes where no other is legal.
  std::vector<abi::LoopMode> legalModes(llvm::ArrayRef<abi::LoopMode> Wanted, unsigned Width) const;

private:
  class Pricer;
  struct Price;

  bool mayLeaveLanes(const llvm::Loop &L) const;
  const Price &priceOfCall(llvm::CallInst &Call, const Behaviour &Caller, const ShapeAnalysis &Shapes, unsigned Width);

  const Job &Work;
  bool KeepsStep;
  Behaviour Kernel;
  ShapeAnalysis Scalar;
  Dependence Ids;
  std::unique_ptr<Pricer> Alone;
  std::map<const llvm::Function *, Behaviour> Routines;
  std::map<std::tuple<const llvm::Function *, unsigned, std::string>, Price> Calls;
};

} // namespace weft::compiler
