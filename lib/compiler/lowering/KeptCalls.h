#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Error.h>

#include <functional>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

struct Body;

/// Decides which of the program's functions stay calls: those whose copies would add more than a budget, and that do
/// nothing which involves other work-items. The decision goes from the leaves up, so the lowered code exceeds the
/// program by at most the budget for each function.
class KeptCalls {
public:
  /// Gives a function as a routine of the lowered module, or null if it can end the work-item.
  using Lowerer = std::function<llvm::Expected<llvm::Function *>(const Body &, KeptCalls &)>;

  KeptCalls(uint64_t Budget, Lowerer Lower) : Budget(Budget), Lower(std::move(Lower)) {}

  /// Counts the calls in all that a kernel reaches. Without this, none is kept.
  llvm::Error survey(llvm::Function &Source);

  /// Null if the function is to be inlined.
  llvm::Expected<llvm::Function *> routineFor(const Body &Callee);

private:
  struct Facts {
    uint64_t Sites = 0;
    uint64_t InlinedSize = 0; ///< Too large a guess, made before anything is folded.
    bool UsesImages = false;  ///< Only the kernel knows their formats.
    bool IsDecided = false;
    llvm::Function *Routine = nullptr;
  };

  bool exceedsBudget(uint64_t Size, uint64_t Sites) const;

  uint64_t Budget;
  Lowerer Lower;
  llvm::DenseMap<const llvm::Function *, Facts> Known;
};

} // namespace weft::compiler
