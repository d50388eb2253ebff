#pragma once

#include "weft/abi/Variant.h"

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;

/// Makes a variant behave as if its groups ran one after another, and their work-items took turns from barrier to
/// barrier. It gives up threads and vectors only where the kernel could tell. Where the semantics are not repeatable it
/// does nothing.
class Turns {
public:
  /// Spells out the collectives whose order matters, and forbids the rules that would reorder work-items.
  ///
  /// Requires: no dead instruction, and generic pointers resolved.
  Turns(llvm::Function &Kernel, Job &Work);

  /// Renumbers the work-items if the semantics ask for another order than that of their ids. Those of a sub-group stay
  /// together; give a size of 1 if the kernel cannot tell its sub-groups.
  void permuteItems(unsigned SubGroupSize);

  /// Whether lanes in step could do something out of turn.
  ///
  /// Requires: no later pass copies an instruction into a branch that only some lanes take.
  bool needsOneLane() const;

  void describe(abi::VariantDescription &Description) const;

private:
  llvm::Function &Kernel;
  Job &Work;
  const abi::Semantics &Meaning;
  uint64_t LocalVariableBytes = 0;
  bool AmongItems = false;
  bool AmongGroups = false;
};

} // namespace weft::compiler
