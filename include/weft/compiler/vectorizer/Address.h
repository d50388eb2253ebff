#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>

namespace llvm {
class DataLayout;
class Loop;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace weft::compiler {

class ShapeAnalysis;

/// A pointer, taken apart to show how it differs among lanes and from its neighbours.
///
/// In a small object it is Root + Unit * sext(Index) + Offset, where Index is the sum of Terms and Bias modulo 2^32.
/// Elsewhere it is Root + Offset.
struct Address {
  struct Term {
    llvm::Value *Leaf;
    uint32_t Factor;
    bool operator==(const Term &) const = default;
  };

  Address(llvm::Value *Pointer, const ShapeAnalysis &Shapes, unsigned Width, const llvm::DataLayout &Layout);

  llvm::Value *Root;
  bool IsShort = false;
  llvm::SmallVector<Term, 3> Terms;
  uint32_t Bias = 0;
  int64_t Unit = 1;
  int64_t Offset = 0;
  std::optional<int64_t> Stride; ///< In bytes, from lane to lane.

  /// The bytes that a short address moves by in each round: 0 if it follows no counter of the loop, and nothing if that
  /// is no constant.
  std::optional<int64_t> stepIn(const llvm::Loop &L, llvm::ScalarEvolution &Evolution) const;

  /// Whether the two differ only in their Offset.
  bool isNeighbourOf(const Address &Other) const {
    return Root == Other.Root && Terms == Other.Terms && Bias == Other.Bias && Unit == Other.Unit;
  }
};

} // namespace weft::compiler
