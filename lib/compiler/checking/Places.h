#pragma once

#include "PointsTo.h"
#include "Probes.h"

namespace weft::compiler {

/// Where a pointer leads: Index * Unit bytes into an object.
struct Place {
  llvm::Value *Object; ///< Its number, in 32 bits.
  llvm::Value *Index;
  uint64_t Unit = 1; ///< A power of two.

  llvm::Value *offset(llvm::IRBuilderBase &B) const { return Unit == 1 ? Index : B.CreateMul(Index, B.getInt64(Unit)); }
};

/// A chain of address computations, taken apart.
struct Displacement {
  Displacement(llvm::Value *Pointer, const llvm::DataLayout &Layout);

  llvm::Value *Base;
  llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> Scales; ///< Of each index.
  llvm::APInt Constant{64, 0};
};

/// Emits the code that finds the place of each access.
///
/// The object and the offset travel beside a pointer through all phis and selects, so it may stray as far as it likes.
/// Where a vague pointer could have come from several objects, the one nearest to the access is taken.
class Places {
public:
  /// More candidates are not compared, so such an access may go unseen.
  static constexpr unsigned MostCandidates = 24;

  Places(Probes &Work, const PointsTo &Origins) : Work(Work), Origins(Origins) {}

  Place ofAccess(llvm::IRBuilderBase &B, llvm::Value *Pointer, llvm::Value *Bytes);

  /// The bytes that may be read, or written.
  llvm::Value *sizeOf(llvm::IRBuilderBase &B, llvm::Value *Object, bool ForWriting, unsigned Bits = 64);

private:
  Place of(llvm::IRBuilderBase &B, llvm::Value *Pointer, const Targets &Among);
  Place ofBase(llvm::Value *Base);
  Place ofPhi(llvm::PHINode &Phi);
  Place ofSelect(llvm::SelectInst &Select);
  Place byAddress(llvm::IRBuilderBase &B, llvm::Value *Pointer, const Targets &Among);
  llvm::Value *startOf(llvm::IRBuilderBase &B, uint32_t Object);

  Probes &Work;
  const PointsTo &Origins;
  llvm::DenseMap<llvm::Value *, Place> Bases;
};

} // namespace weft::compiler
