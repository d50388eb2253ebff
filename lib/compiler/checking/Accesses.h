#pragma once

#include "Places.h"

namespace weft::compiler {

/// One range of memory that an instruction reads or writes. A copy has two.
struct Access {
  llvm::Use *Pointer;
  llvm::Value *Bytes;
  llvm::Align Alignment;
  abi::Touch How;
  Targets Among;
  bool IsSafe = false; ///< It is certainly within its object, aligned and allowed.
  Place Where{};
  llvm::BranchInst *Guard = nullptr; ///< Takes its first way to the instruction.

  llvm::Instruction &instruction() const { return *llvm::cast<llvm::Instruction>(Pointer->getUser()); }
};

/// In the order of the kernel's blocks. Changes nothing.
std::vector<Access> findAccesses(Probes &Work, const PointsTo &Origins);

/// For each abi::FenceSpace, the variable that holds the work-item's time. See abi::Service.
using Clocks = std::array<llvm::AllocaInst *, 2>;

/// Lets each access happen only where it is valid, and has it tracked for races first. A bad read gives zero.
void guardAccesses(Probes &Work, const PointsTo &Origins, llvm::MutableArrayRef<Access> Accesses, const Clocks &Times);

} // namespace weft::compiler
