#pragma once

#include "weft/abi/Variant.h"
#include "weft/compiler/target/CostTable.h"

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class Function;
class IRBuilderBase;
class Module;
class TargetMachine;
class Value;
} // namespace llvm

namespace weft::compiler {

/// All that the compiler knows about a CPU. This class emits plain IR, and an architecture overrides what it does
/// better.
class Target {
public:
  /// The instance lives as long as the process, since a TargetMachine is slow to make.
  static const Target &get(const abi::CodeOptions &Options);
  /// Those of a CPU that does masks, gathers and scatters well.
  static CostTable generousCosts();

  virtual ~Target();

  llvm::TargetMachine &machine() const { return *Machine; }
  const CostTable &costs() const { return Table; }

  /// Gives the module this target's triple and data layout, and its functions this target's attributes.
  void adopt(llvm::Module &M) const;

  struct VectorFunction {
    std::string Symbol;
    unsigned Lanes;
  };

  /// What computes one register of a `weft.sleef.*` or `weft.estimate.*` intrinsic; nothing for other names.
  virtual std::optional<VectorFunction> vectorFunction(llvm::StringRef Intrinsic, unsigned ElementBits) const = 0;

  /// Tests of a vector of conditions.
  virtual llvm::Value *anyLane(llvm::IRBuilderBase &B, llvm::Value *Bits) const;
  virtual llvm::Value *allLanes(llvm::IRBuilderBase &B, llvm::Value *Bits) const;
  /// Chooses between two vectors of floats of 128 bits by a mask of integers, each all ones or all zeros.
  virtual llvm::Value *blend(llvm::IRBuilderBase &B, llvm::Value *Mask, llvm::Value *IfSet, llvm::Value *IfClear) const;

  /// Gives Wrapper a body that passes its arguments to Callee, with the thread's flushing of denormals switched off.
  virtual void callKeepingDenormals(llvm::Function &Wrapper, llvm::Function &Callee) const = 0;

  /// The target's own rewrites, after all optimisation.
  virtual void legalize(llvm::Function & /*F*/) const {}

protected:
  /// Requires: LLVM's target for the triple has been initialised. It is fatal if this build has left that out.
  Target(llvm::StringRef Triple, llvm::StringRef Processor, const CostTable &Table);

  virtual void addAttributes(llvm::Function &F) const = 0;

private:
  CostTable Table;
  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace weft::compiler
