// Rewrites of the scalar kernel that move work from one work-item to another, or use what they have in common. None
// changes a result, apart from the order in which atomic updates are combined. Those that return a bool say whether
// they changed anything.
#pragma once

#include "weft/abi/Variant.h"
#include "weft/compiler/restructure/Pieces.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class BasicBlock;
} // namespace llvm

namespace weft::compiler {

class Job;
class Passes;
struct Packing;

llvm::Function &copyOf(llvm::Function &Kernel, llvm::StringRef Name);

/// See abi::VariantDescription::SteeringBuffers.
std::vector<uint32_t> findSteeringBuffers(llvm::Function &Kernel, const Job &Work);

/// Replaces the loads of integers that the variant's key holds by constants.
bool foldFixedContents(llvm::Function &Kernel, Job &Work);

/// The buffers whose atomic updates nobody can watch before the launch has ended. A loop that adds a float by
/// compare-and-exchange counts as one update.
std::vector<abi::AtomicSum> findAtomicSums(llvm::Function &Kernel, const Job &Work);

/// Makes the updates of those buffers plain ones, for the thread's own copies.
bool privatizeSums(llvm::Function &Kernel, Job &Work);

/// Where a kernel of one dimension finds its addresses by dividing its id by a constant, makes the remainder dimension
/// 0 and the quotient dimension 1.
///
/// Requires: a dissolved kernel with ids of 32 bits, as do the next three.
bool splitFlatIds(llvm::Function &Kernel, Pieces &Parts, Job &Work);

/// Solves the comparisons, minima and maxima of ids for the box in which they all go one way, and leaves the kernel
/// without them. Halide's `PartitionLoops` does so for loops.
bool partition(llvm::Function &Kernel, Pieces &Parts, Job &Work);

/// Whether the rows along this dimension all take the same path, and share a load.
bool mayTile(llvm::Function &Kernel, unsigned Across);

/// Makes the kernel run Parts.RegisterRows rows: what differs among them is copied, and the rest is done once. With
/// Packs, what its loops compute alike for all rows, or all columns, moves into packers, as in Goto and van de Geijn,
/// "Anatomy of High-Performance Matrix Multiplication", TOMS 2008.
///
/// Requires: mayTile, and a normalised kernel. Ensures: it and the packers are normalised.
void tile(llvm::Function &Kernel, const Packing &Lanes, bool Packs, Pieces &Parts, Passes &Run, Job &Work);

/// A border has no frame, and so no place for private arrays.
bool mayHaveBorder(llvm::Function &Kernel);

/// Makes a copy of the kernel its border, unless it has one.
void keepBorder(llvm::Function &Kernel, Pieces &Parts);

/// Whether work-items can be parked at the start of this block, and go on in other lanes.
///
/// Requires: a normalised, dissolved kernel; and a block in no loop, or the header of an outermost one.
bool mayRegroup(llvm::BasicBlock &Place);

/// Parks a vector's work-items there when fewer than Parts.LeastLanes are left.
void regroup(llvm::BasicBlock &Place, unsigned Width, Pieces &Parts, Job &Work);

/// Gives a loop that ends by a work-item's own index, but after as many rounds for all, a counter that says so.
bool countRoundsAlike(llvm::Function &Kernel);

/// A loop in which each lane walks along a row of its own, and the rounds that make a square to transpose.
struct Walk {
  llvm::BasicBlock *Body;
  unsigned Rounds;
};

/// Requires: a normalised function.
std::vector<Walk> findWalks(llvm::Function &F, const Packing &Lanes, const Job &Work);

void unrollWalks(llvm::Function &F, llvm::ArrayRef<Walk> Walks, Job &Work);

/// Replaces each load of what its block has loaded or stored before, however the addresses are spelled.
///
/// Requires: a normalised function.
void reuseLoads(llvm::Function &F, const Packing &Lanes);

/// Computes in 8 or 16 bits what comes from bytes and shorts, where its range or its uses allow that.
///
/// Requires: a normalised function.
bool narrowLanes(llvm::Function &F, const Packing &Lanes, unsigned Bits, Job &Work);

} // namespace weft::compiler
