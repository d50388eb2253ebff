// How values get from one region to the next.
#pragma once

#include "Cuts.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>

#include <deque>

namespace weft::compiler {

/// Where a value waits while other work-items run.
struct Slot {
  enum class Kind {
    Group,  ///< The same in the whole group: one variable.
    Vector, ///< Known from lane 0 and a stride: one scalar in the frame.
    Lane,   ///< A whole vector in the frame.
  };
  Kind Per;
  llvm::Type *Ty;
  int64_t Stride = 0;
  uint64_t Offset = 0;
  llvm::GlobalVariable *Variable = nullptr;

  /// The builder must stand in a function with the kernel's parameters.
  llvm::Value *load(llvm::IRBuilderBase &B) const;
  llvm::Instruction *store(llvm::IRBuilderBase &B, llvm::Value *V) const;
};

class Frame {
public:
  Frame(llvm::Function &Kernel, const Cuts &Places, const ShapeAnalysis &InGroup, const ShapeAnalysis &InVector,
        unsigned Width, uint64_t TakenBytes);

  /// Whether a region makes this value anew from its operands.
  bool isRecomputed(llvm::Instruction *I);
  /// The values that are in their slots when a region starts.
  llvm::ArrayRef<llvm::Instruction *> savedAt(unsigned Region) const { return Saved[Region].getArrayRef(); }
  /// Whether a value that was made before the region starts may be used after.
  bool isAvailableAt(unsigned Region, llvm::Instruction *I) const { return Available[Region].contains(I); }
  const Slot &slotOf(llvm::Instruction *I) const { return *SlotOf.lookup(I); }
  const Slot &addSlot(Slot::Kind Per, llvm::Type *Ty, int64_t Stride = 0);
  uint64_t bytes() const { return Bytes; }

private:
  void findLiveValues();
  void keep(llvm::Instruction *I, unsigned Region);
  unsigned costOfRecomputing(llvm::Instruction *I);
  std::pair<Slot::Kind, int64_t> storageOf(llvm::Instruction *I) const;
  void assignSlots();

  llvm::Function &Kernel;
  const Cuts &Places;
  const ShapeAnalysis &InGroup;
  const ShapeAnalysis &InVector;
  unsigned Width;
  uint64_t Bytes;
  std::vector<llvm::SetVector<llvm::Instruction *>> Saved;
  std::vector<llvm::DenseSet<llvm::Instruction *>> Available;
  llvm::DenseMap<llvm::Instruction *, unsigned> Costs;
  std::deque<Slot> Slots;
  llvm::DenseMap<llvm::Instruction *, const Slot *> SlotOf;
};

} // namespace weft::compiler
