#pragma once

#include <memory>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;

/// The few sequences of LLVM's own passes that Weft runs. No analysis outlives a call.
class Passes {
public:
  explicit Passes(const Job &Work);
  ~Passes();

  /// Puts variables in registers and resolves generic pointers.
  void promote(llvm::Function &F);
  /// Simplifies instructions and control flow.
  void simplify(llvm::Function &F);
  /// Rotates loops and hoists what is invariant.
  void optimizeLoops(llvm::Function &F);
  /// Removes redundant loads and dead stores, and takes invariant exits out of loops.
  void polish(llvm::Function &F);
  /// Splits OpenCL's vector arithmetic into its components.
  void scalarize(llvm::Function &F);
  /// Removes repeated and dead instructions, and changes no others.
  void tidy(llvm::Function &F);
  /// Removes dead instructions.
  void prune(llvm::Function &F);
  /// Ensures: two-way branches only, one return, and reducible loops in simplified and LCSSA form.
  void normalize(llvm::Function &F);
  /// Cleans up after widening.
  void finish(llvm::Function &F);
  /// Fills vectors with the rounds of inner loops, for code that runs one work-item at a time.
  void vectorizeLoops(llvm::Function &F);

private:
  struct Managers;
  std::unique_ptr<Managers> State;
  bool Polishes;
};

} // namespace weft::compiler
