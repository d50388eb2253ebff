#pragma once

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class Value;
} // namespace llvm

namespace weft::compiler {

/// Guesses which values hold a work-item's id although they have no stride: copies of it that have passed through phis
/// and routines, and are a constant on some other path.
class IdCopies {
public:
  bool contains(llvm::Value *V) { return originOf(V, Whole) == Origin::Id; }

private:
  /// A value that has several origins counts as the last of them here.
  enum class Origin : uint8_t { Constant, Id, Other };
  static constexpr unsigned Whole = ~0U;

  /// Of a value, or of one field of what a routine returns.
  Origin originOf(llvm::Value *V, unsigned Field);
  Origin trace(llvm::Value *V, unsigned Field);

  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, Origin> Known;
};

} // namespace weft::compiler
