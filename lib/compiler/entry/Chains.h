// How long a kernel waits for its own results. A slot is the time of one instruction, at two in a cycle.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class BasicBlock;
class LoopInfo;
} // namespace llvm

namespace weft::compiler {

class ShapeAnalysis;
class Structure;

/// A guess at how often the block runs.
double weightOf(const llvm::LoopInfo &Loops, const llvm::BasicBlock &Block);

/// Of the operations in these blocks. The chain starts at a phi of Header, if there is one.
unsigned slotsOfLongestChain(llvm::ArrayRef<llvm::BasicBlock *> Blocks, const llvm::BasicBlock *Header);

/// Of the rounds of all inner loops, weighted by depth.
double slotsOfLoopChains(const llvm::LoopInfo &Loops);

/// The same for loops in which what a work-item loads decides where it loads in the next round: a search, the walk
/// down a tree, a checksum by table.
double slotsOfChasing(const Structure &Graph, const ShapeAnalysis &Shapes);

} // namespace weft::compiler
