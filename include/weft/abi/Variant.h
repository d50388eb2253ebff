// A variant is one kernel's machine code, for one CPU and a few facts about its launches.
#pragma once

#include "weft/abi/InstructionSet.h"
#include "weft/abi/Schedule.h"
#include "weft/abi/Semantics.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weft::abi {

/// Groups of x86 processors that differ in what gathers and masked stores cost.
enum class Processor : uint8_t { Other, Intel, ZenUpTo3, ZenFrom4 };

/// What is the same for all kernels of a process.
struct CodeOptions {
  InstructionSet Instructions = BaselineInstructions;
  Processor Tuning = Processor::Other;
  Schedule Forced;           ///< Takes the place of the choices that a variant's key leaves open.
  std::string DisabledRules; ///< Names of optimisations to leave out, between commas, for diagnosis.
  bool VerifyPasses = false; ///< Runs LLVM's verifier after each pass.
  bool operator==(const CodeOptions &) const = default;
};

/// The value that one argument has in every launch of a variant.
struct FixedArgument {
  uint32_t Index = 0;
  uint64_t Value = 0; ///< An integer, zero-extended; a sampler's flags; or an image's ImageDescriptor::Format.
  bool operator==(const FixedArgument &) const = default;
};

/// Four bytes near the start of a buffer, which are the same in every launch of a variant.
struct FixedWord {
  static constexpr uint32_t Reach = 256; ///< In bytes.

  uint32_t Index = 0; ///< Of the argument.
  uint32_t Offset = 0;
  uint32_t Value = 0;

  bool operator==(const FixedWord &) const = default;
};

/// A buffer that the kernel only updates atomically, all in one way, and without a look at the results.
struct AtomicSum {
  enum class Kind : uint8_t { Add, AddFloat, Min, Max, UnsignedMin, UnsignedMax, And, Or, Xor };

  uint32_t Index = 0; ///< Of the argument.
  Kind Operation = Kind::Add;
  uint32_t Bytes = 0; ///< Of an element: 4 or 8.
};

/// Global sizes below this are too short to fill vectors, so a hot variant is told of them.
inline constexpr uint32_t ShortExtentLimit = 64;

/// Within these limits, ids and offsets are computed in 32 bits.
inline constexpr uint64_t SmallIdLimit = (1U << 31) - (1U << 16);
inline constexpr uint64_t SmallObjectLimit = (1U << 31) - (1U << 25);

/// What a hot variant may be told about its launches, apart from their integer arguments.
struct LaunchFacts {
  std::array<uint32_t, 3> LocalSize{};   ///< Where every group has this size and the kernel is not Dissolved.
  std::array<uint32_t, 3> ShortExtent{}; ///< Each global size that is below ShortExtentLimit, else 0.
  bool ZeroOffset = false;
  bool DisjointBuffers = false; ///< No two pointer or image arguments overlap, and no other memory is reachable.
  bool ExceedsCache = false;    ///< The buffers together are larger than the last-level cache.
  bool SmallSums = false;       ///< The usual variant's Sums are small enough to be copied for each thread.

  bool operator==(const LaunchFacts &) const = default;
};

/// How much time the compiler may spend.
enum class Tier : uint8_t { First, Hot };

/// The facts that a variant may rely on. The default is the usual variant. All variants give the same results.
struct VariantKey {
  /// Some offset + global size exceeds SmallIdLimit; or some pointer argument or image points into an object that is
  /// larger than SmallObjectLimit, or of unknown size.
  bool LargeIds = false;
  /// Only where the usual variant NeedsWholeRows: some group has several rows, of a length that is no multiple of
  /// the variant's Width.
  bool RaggedRows = false;
  /// Always the images and samplers; in a hot variant also the integers that have not changed between launches.
  std::vector<FixedArgument> FixedArguments;
  /// In a hot variant, what has not changed between launches in the usual one's SteeringBuffers.
  std::vector<FixedWord> Contents;

  Tier Effort = Tier::First;
  LaunchFacts Facts; ///< Only in the hot tier.
  Schedule Wanted;

  uint32_t Checks = 0; ///< See Checks.h. Code with any needs a CheckedLaunch.

  Semantics Meaning; ///< The one part that changes results.
  bool operator==(const VariantKey &) const = default;
};

/// What the runtime must know to launch a variant.
struct VariantDescription {
  uint32_t Width = 1;          ///< Work-items in a vector.
  uint32_t Dimension = 0;      ///< The one along which a vector lies, unless Flattened.
  bool Flattened = false;      ///< Vectors follow the linear local id.
  bool NeedsWholeRows = false; ///< It can tell which work-items share a vector. See VariantKey::RaggedRows.
  /// The kernel cannot tell its groups apart, so Launch::LocalSize may be anything, whatever the application gave.
  bool Dissolved = false;
  /// If Dissolved, the best shape of a group; 0 stands for as long as still keeps all workers busy,
  /// which must be at most 2^30, and along Dimension a multiple of 64 unless it spans the range.
  std::array<uint32_t, 3> Tile{};
  uint64_t FixedScratchBytes = 0;
  uint64_t ScratchBytesPerVector = 0;
  uint64_t StackBytes = 0; ///< The most that the variant's own functions take together.
  bool FlushesDenormals = false;

  /// The entry takes one group at a time, and may return before that has finished. See Waiting.h.
  bool MayWait = false;
  uint64_t WaitRecordOffset = 0; ///< In Scratch.

  /// Unless 0, one thread must run the groups in this Semantics::Order.
  uint64_t GroupOrder = 0;
  bool IsFinal = false; ///< A hot variant might do things in another order, so none may replace this one.
  /// Each group must find FreshByte in its `local` arguments, and in the first LocalVariableBytes of Scratch.
  bool FillsLocalMemory = false;
  uint8_t FreshByte = 0;
  uint64_t LocalVariableBytes = 0;

  /// The arguments that are only read, alike by all work-items, for integers that decide addresses or branches.
  std::vector<uint32_t> SteeringBuffers;
  /// Where Chosen.PrivateSums is 1, the code takes no locks for these, and each thread must be given its own copies.
  std::vector<AtomicSum> Sums;

  Schedule Chosen; ///< As VariantKey::Wanted, it gives this code again.
  /// In the hot tier, the other candidates that are worth timing, the most promising first.
  std::vector<Schedule> Rivals;

  uint64_t scratchBytes(const uint64_t (&LocalSize)[3]) const {
    const uint64_t Items = LocalSize[0] * LocalSize[1] * LocalSize[2];
    const uint64_t Row = Flattened ? Items : LocalSize[Dimension];
    return FixedScratchBytes + ScratchBytesPerVector * ((Row + Width - 1) / Width) * (Items / Row);
  }
};

} // namespace weft::abi
