#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// What a dissolved kernel has been taken apart into. Each function has the kernel's parameters.
struct Pieces {
  /// Unless 0, the launch's dimension 0 is cut into rows of this length, which the code sees as dimensions 0 and 1.
  uint32_t RowLength = 0;

  /// Unless null, the kernel is right only for a box of ids, the interior, and this runs all others.
  llvm::Function *Border = nullptr;
  bool BorderIsScalar = false; ///< It would take too long to compile in lanes.
  /// Returns, for each dimension, the interior's first id and the one past its last. Null stands for all ids.
  llvm::Function *Bounds = nullptr;
  unsigned BoundedDimensions = 0; ///< A bit for each.

  /// The kernel runs so many rows at once, from its own id along Across on.
  unsigned RegisterRows = 1;
  unsigned Across = 1;
  /// Must have run for the same lanes, in any row, before the kernel does.
  llvm::Function *ColumnPacker = nullptr;
  /// Must have run for the same rows, in one lane. Their local id is their place in the panel.
  llvm::Function *RowPacker = nullptr;
  uint32_t PanelRows = 0; ///< The most that the panel has room for; 0 where nothing is packed.

  /// Takes over the work-items that the kernel has parked, from the one that its sub-group id numbers on. It parks them
  /// again once fewer lanes than its lane count are left. The frame starts with their number, in 32 bits.
  llvm::Function *Resumed = nullptr;
  unsigned LeastLanes = 0;

  uint64_t FrameBytes = 0; ///< Of the panels or the parked work-items.
};

} // namespace weft::compiler
