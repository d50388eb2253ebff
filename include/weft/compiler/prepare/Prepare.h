// The steps that bring a scalar kernel into the form that barriers and widening expect.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;
struct Packing;

/// Replaces the kernel by one that takes the answer to each query as a parameter, with the range that it can have.
///
/// Requires: a lowered kernel. Ensures: the form that Queries.h describes.
llvm::Function &passQueriesAsParameters(llvm::Function &Kernel, const Job &Work);

/// Rewrites `group id * local size + local id` as the global id, so that the kernel may no longer depend on its group.
void recognizeGlobalIds(llvm::Function &Kernel, const Job &Work);

/// LLVM spells `id / 16 * 4` as a shift and a mask, and the shift alone differs among lanes. This spells it as it was.
void exposeQuotients(llvm::Function &F);

/// Replaces tests of a generic pointer's address space by constants or comparisons.
void lowerAddressSpaceTests(llvm::Function &Kernel);

/// Marks the parameters that alias no others, and those whose stores may bypass the cache.
void describeBuffers(llvm::Function &Kernel, const Job &Work);

/// Marks the atomic operations that often change nothing, and for which a load is then as good.
void markSkippableAtomics(llvm::Function &Kernel);

/// For widened code. A load and then an exchange would each fetch the cache line from another core, so this fetches it
/// for writing before both.
void claimLinesEarly(llvm::Function &F);

/// Unrolls loops with a constant trip count whole, within a budget that grows where that frees a private array.
/// Returns whether it changed anything.
bool unrollConstantLoops(llvm::Function &Kernel, const Job &Work);

/// Unrolls the loops around barriers whose counter doubles or halves, so that each level has a constant stride.
bool unrollLevels(llvm::Function &Kernel);

/// Turns copies and fills of a constant size into loads and stores, which can be widened.
void expandMemoryIntrinsics(llvm::Function &Kernel);

/// Splits the loads, stores and casts of OpenCL vectors, which LLVM's scalarizer leaves whole. Components narrower than
/// 32 bits stay packed in words.
void splitVectorAccesses(llvm::Function &Kernel);

/// Stops taking a buffer for a small object where an offset from it may be the distance to another allocation.
void widenFarOffsets(llvm::Function &Kernel, const Job &Work);

/// Rewrites phis and selects of pointers into one small object as offsets from its start. Those have 32 bits, unless
/// the kernel could see the value of a pointer that may lie outside the object.
///
/// Ensures: such pointers are chains of address computations on their object.
void carryOffsetsNotPointers(llvm::Function &Kernel);

/// Splits each inner loop that only reads memory, and carries more independent sums than there are registers, into
/// several that carry a share each. Returns whether it changed anything; the copies then hold dead code.
///
/// Requires: a normalised kernel.
bool splitAccumulatingLoops(llvm::Function &Kernel, const Packing &Lanes, Job &Work);

/// Where several ways to a block end by storing at one address, leaves one store after them. Lanes run each way in
/// turn, so that saves a masked store or a scatter for each. Returns whether it changed anything.
bool mergeCommonStores(llvm::Function &F, Job &Work);

/// Frees the private `volatile` integers that are computed once and then only read. Code for GPUs declares ids so to
/// save registers, which would hide their strides here. Counters of delay loops stay as they are.
void dropVolatileOfIndices(llvm::Function &Kernel);

/// Moves private arrays into the frame: interleaved by lane where all accesses have one size, so that a uniform index
/// is one dense access, and else a slab for each lane. Those of routines get places of their own.
/// They follow the first FrameBytes of a vector's frame, whose new size is returned.
uint64_t layOutPrivateMemory(llvm::Function &Kernel, unsigned Width, uint64_t FrameBytes, Job &Work);

} // namespace weft::compiler
