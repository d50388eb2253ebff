// Widening of single instructions. Each function emits at the builder's place and records the result in Lanes.
#pragma once

#include "Lanes.h"
#include "weft/compiler/ir/Intrinsics.h"

namespace weft::compiler {

struct AccessGroup;
class AccessPlan;
struct Address;
class Bundles;

/// Any instruction but a phi or a terminator. What has no better form runs lane by lane.
void emitInstruction(Lanes &L, const AccessPlan &Plan, llvm::Instruction &I, Mask Active);

/// What an instruction costs under a mask that may be empty, or nothing where it must not run under one.
std::optional<unsigned> costWithoutGuard(const Lanes &L, const AccessPlan &Plan, llvm::Instruction &I);

void emitAccessGroup(Lanes &L, const Bundles &Known, const AccessGroup &Group, Mask Active);
void emitAtomic(Lanes &L, llvm::Instruction &Atomic, Mask Active);
void emitCollective(Lanes &L, llvm::Instruction &Call, Collective What, Mask Active);
void emitRoutineCall(Lanes &L, llvm::CallInst &Call, Mask Active);
void emitHostCall(Lanes &L, llvm::CallInst &Call, Mask Active);

/// Transposes each square block of the rows, which are a power of two in number, by rounds of x86's unpack shuffles.
void transposeBlocks(llvm::IRBuilder<> &B, llvm::SmallVector<llvm::Value *, 4> &Rows);

/// The values side by side, lane after lane.
llvm::Value *bundled(Lanes &L, const Bundles &Known, llvm::ArrayRef<llvm::Value *> Values);
/// Follows the bundle's last member.
void emitBundle(Lanes &L, const Bundles &Known, const Bundle &Members);
/// From now on, whatever needs a member by itself takes it out of Wide.
void setBundled(Lanes &L, const Bundle &Members, llvm::Value *Wide);

/// Elements at constant places from a pointer, of which those that follow each other are moved together.
class Runs {
public:
  /// For each element of a vector, its distance in bytes.
  Runs(llvm::ArrayRef<int64_t> Places, llvm::Type *Element);

  size_t size() const { return Starts.size(); }
  bool hasRepeats() const { return Distinct != Places.size(); }
  llvm::Value *load(llvm::IRBuilder<> &B, llvm::Value *Pointer) const;
  /// Requires: no repeats.
  void store(llvm::IRBuilder<> &B, llvm::Value *Pointer, llvm::Value *Vector) const;

private:
  llvm::SmallVector<int64_t, 32> Places;
  llvm::Type *Element;
  int64_t Bytes;
  size_t Distinct = 0;
  llvm::SmallVector<std::pair<int64_t, unsigned>> Starts; ///< With the elements of each run.
};

/// Holds only if all active lanes take that successor, and nearly always then. Without a vector, where it can.
llvm::Value *allLanesTake(Lanes &L, llvm::BranchInst &Branch, unsigned Way, Mask Active);

/// Inactive lanes get the operation's identity.
llvm::Value *contributions(Lanes &L, Operation Op, llvm::Value *V, Mask Active);
llvm::Value *inclusiveScan(Lanes &L, Operation Op, llvm::Value *Vector);
/// Moves each lane up by Distance, and fills the lowest from Fill, a splat.
llvm::Value *shiftUp(Lanes &L, llvm::Value *Vector, llvm::Value *Fill, unsigned Distance);

/// Lane 0's pointer, of an address with a stride.
llvm::Value *firstPointer(Lanes &L, const Address &Place);
/// The Index of a short address, in all lanes.
llvm::Value *indexVector(Lanes &L, const Address &Place);
llvm::Value *pointerVector(Lanes &L, const Address &Place);
/// Each lane's pointer as a scalar. For an inactive lane it points to where abi::AllocationMargin bytes can be read,
/// or written, without harm.
llvm::SmallVector<llvm::Value *, 16> lanePointers(Lanes &L, const Address &Place, Mask Active, bool ForWriting);

/// The same in scalar code, where the branch compares values with strides; null elsewhere. Inactive lanes count too,
/// and it may be false although all lanes go that way.
llvm::Value *allLanesSurelyTake(Lanes &L, llvm::BranchInst &Branch, unsigned Way);

} // namespace weft::compiler
