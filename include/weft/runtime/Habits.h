// Sorts a kernel's launches by what a hot variant may be told about them.
#pragma once

#include "weft/abi/Program.h"
#include "weft/abi/Variant.h"

#include <atomic>
#include <list>
#include <span>

namespace weft {

class Contest;
using abi::LaunchFacts;

/// What abi::FixedArgument::Value would be for this argument of an argument block.
uint64_t fixedValue(const abi::ArgumentDescription &Argument, const std::byte *Block);

std::vector<abi::FixedArgument> integersOf(const abi::KernelDescription &Kernel, const std::byte *Arguments);

/// What one of a launch's SteeringBuffers holds.
struct BufferContents {
  uint32_t Index = 0; ///< Of the argument.
  std::span<const std::byte> Bytes;
};

std::vector<abi::FixedWord> wordsOf(std::span<const BufferContents> Buffers);

/// The launches that have the same facts.
struct Habit {
  LaunchFacts Facts;
  std::vector<abi::FixedArgument> SteadyIntegers;
  std::vector<abi::FixedWord> SteadyWords;
  std::atomic<uint64_t> Nanoseconds{0}; ///< Of thread time.
  uint32_t Launches = 0;
  uint32_t WastedContests = 0; ///< That had asked for code when the facts changed.
  Contest *Variants = nullptr; ///< Null until one is worth its cost, and again when the facts change.
};

class Habits {
public:
  explicit Habits(const abi::KernelDescription &Description) : Kernel(Description) {}

  /// A habit that holds for this launch, if need be by claiming less from now on.
  Habit &of(const LaunchFacts &Facts, const std::byte *Arguments, std::span<const BufferContents> Steering);

private:
  const abi::KernelDescription &Kernel;
  std::list<Habit> Known;
};

} // namespace weft
