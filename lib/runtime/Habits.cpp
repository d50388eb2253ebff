#include "weft/runtime/Habits.h"

#include "Contest.h"

#include "weft/abi/Image.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace weft {
namespace {

/// Further kinds of launch share one habit, with the facts that they have in common.
constexpr size_t MaxExactHabits = 3;
/// After so many contests in vain, a habit stops fixing integers.
constexpr uint32_t MaxContestsWithIntegers = 2;

LaunchFacts commonFacts(LaunchFacts First, const LaunchFacts &Second) {
  if (First.LocalSize != Second.LocalSize)
    First.LocalSize = {};
  if (First.ShortExtent != Second.ShortExtent)
    First.ShortExtent = {};
  First.ZeroOffset &= Second.ZeroOffset;
  First.DisjointBuffers &= Second.DisjointBuffers;
  First.ExceedsCache &= Second.ExceedsCache;
  First.SmallSums &= Second.SmallSums;
  return First;
}

/// The habit claims less than it did, so its variants no longer serve.
void startOver(Habit &Launches) {
  Contest *Former = std::exchange(Launches.Variants, nullptr);
  if (!Former || !Former->hasAskedForCode())
    return;
  Former->abandon();
  Launches.Nanoseconds.store(0, std::memory_order_relaxed);
  if (++Launches.WastedContests >= MaxContestsWithIntegers) {
    Launches.SteadyIntegers.clear();
    Launches.SteadyWords.clear();
  }
}

std::optional<uint32_t> wordAt(const BufferContents &Buffer, uint32_t Offset) {
  uint32_t Word = 0;
  if (Offset >= abi::FixedWord::Reach || Offset + sizeof Word > Buffer.Bytes.size())
    return std::nullopt;
  std::memcpy(&Word, &Buffer.Bytes[Offset], sizeof Word);
  return Word;
}

} // namespace

uint64_t fixedValue(const abi::ArgumentDescription &Argument, const std::byte *Block) {
  const auto Read = [&]<class T>(T Value) {
    std::memcpy(&Value, Block + Argument.Offset, sizeof Value);
    return Value;
  };
  switch (Argument.Size) {
  case 1: return Read(uint8_t{});
  case 2: return Read(uint16_t{});
  case 4: return Read(uint32_t{});
  default: break;
  }
  const uint64_t Bits = Read(uint64_t{});
  return Argument.Kind == abi::ArgumentKind::Image ? reinterpret_cast<const abi::ImageDescriptor *>(Bits)->Format
                                                   : Bits;
}

std::vector<abi::FixedArgument> integersOf(const abi::KernelDescription &Kernel, const std::byte *Arguments) {
  std::vector<abi::FixedArgument> Integers;
  for (uint32_t Index = 0; Index < Kernel.Arguments.size(); ++Index)
    if (Kernel.Arguments[Index].IsInteger)
      Integers.push_back({Index, fixedValue(Kernel.Arguments[Index], Arguments)});
  return Integers;
}

std::vector<abi::FixedWord> wordsOf(std::span<const BufferContents> Buffers) {
  std::vector<abi::FixedWord> Words;
  for (const BufferContents &Buffer : Buffers)
    for (uint32_t Offset = 0; const std::optional<uint32_t> Word = wordAt(Buffer, Offset); Offset += sizeof *Word)
      Words.push_back({Buffer.Index, Offset, *Word});
  return Words;
}

Habit &Habits::of(const LaunchFacts &Facts, const std::byte *Arguments, std::span<const BufferContents> Steering) {
  auto Found = std::ranges::find(Known, Facts, &Habit::Facts);
  if (Found == Known.end() && Known.size() <= MaxExactHabits) {
    std::vector<abi::FixedArgument> Integers = integersOf(Kernel, Arguments);
    std::vector<abi::FixedWord> Words = wordsOf(Steering);
    Habit &Added = Known.emplace_back();
    Added.Facts = Facts;
    Added.SteadyIntegers = std::move(Integers);
    Added.SteadyWords = std::move(Words);
    return Added;
  }

  Habit &Launches = Found != Known.end() ? *Found : Known.back();
  const LaunchFacts Common = commonFacts(Launches.Facts, Facts);
  size_t Dropped = std::erase_if(Launches.SteadyIntegers, [&](const abi::FixedArgument &Fixed) {
    return fixedValue(Kernel.Arguments[Fixed.Index], Arguments) != Fixed.Value;
  });
  Dropped += std::erase_if(Launches.SteadyWords, [&](const abi::FixedWord &Fixed) {
    const auto Buffer = std::ranges::find(Steering, Fixed.Index, &BufferContents::Index);
    return Buffer == Steering.end() || wordAt(*Buffer, Fixed.Offset) != Fixed.Value;
  });
  if (std::exchange(Launches.Facts, Common) != Common || Dropped != 0)
    startOver(Launches);
  return Launches;
}

} // namespace weft
