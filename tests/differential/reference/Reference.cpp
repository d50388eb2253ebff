#include "reference/Reference.h"

#include "Random.h"
#include "reference/Machine.h"
#include "reference/ScalarKernel.h"
#include "weft/device/Processor.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

namespace weft::differential {
namespace {

using Role = ExpectedArgument::Role;

/// The argument `out_again` gets the same buffer as `out`.
constexpr std::string_view RepeatSuffix = "_again";

/// A kernel has this argument if its groups wait for earlier ones.
constexpr std::string_view LookBackMark = "looks_back";

/// Lets a `local` argument hold any type that the generator uses.
constexpr uint64_t LocalArgumentBytes = MaxGroupSize * 32;

uint32_t floatBytes(const std::string &TypeName) {
  return TypeName.starts_with("float") ? sizeof(float) : TypeName.starts_with("double") ? sizeof(double) : 0;
}

/// Mostly numbers of a moderate size, among zeros, subnormals, NaNs with payloads and some that overflow soon.
template <typename Float> Float randomFloat(Random &Dice) {
  using Limits = std::numeric_limits<Float>;
  using Bits = std::conditional_t<sizeof(Float) == sizeof(uint32_t), uint32_t, uint64_t>;
  constexpr Float Subnormal = Limits::denorm_min() * 9, Infinity = Limits::infinity();
  if (Dice.below(200) == 0)
    return std::bit_cast<Float>(static_cast<Bits>(Dice.bits()) | std::bit_cast<Bits>(Infinity));
  if (Dice.chance(7))
    return Dice.pick<Float>(
        {0, 0, -Float(0), -Float(0), 1, Subnormal, Limits::min(), Limits::max() / 2, -1e9, Infinity});
  return static_cast<Float>(Dice.between(-40000, 40000)) / Dice.pick<Float>({3, 1000, 7919});
}

uint32_t randomWord(Random &Dice) {
  if (Dice.chance(20))
    return Dice.pick<uint32_t>({0, 0, 1, 2, 7, 0xff, 0x8000, 0x7fffffff, 0x80000000, 0xffffffff});
  return static_cast<uint32_t>(Dice.bits());
}

/// Fills a block of an argument, by its name and type alone, so that shrinking the kernel leaves its data as it was.
void fillBlock(const abi::ArgumentDescription &Argument, uint64_t Block, char *Bytes) {
  uint64_t Seed = Block;
  for (const char Letter : Argument.Name)
    Seed = Random(Seed + Letter).bits();
  Random Dice(Seed);
  const auto Fill = [&](auto Next) {
    for (size_t I = 0; I < BlockBytes; I += sizeof(Next(Dice))) {
      const auto Element = Next(Dice);
      std::memcpy(Bytes + I, &Element, sizeof(Element));
    }
  };
  switch (floatBytes(Argument.TypeName)) {
  case sizeof(float): return Fill(randomFloat<float>);
  case sizeof(double): return Fill(randomFloat<double>);
  default: return Fill(randomWord);
  }
}

std::string valueOf(const abi::ArgumentDescription &Argument, const Launch &L) {
  std::string Bytes(Argument.Size + BlockBytes, '\0');
  if (const auto Given = L.Integers.find(Argument.Name); Given != L.Integers.end())
    std::memcpy(Bytes.data(), &Given->second, sizeof(Given->second));
  else
    fillBlock(Argument, 0, Bytes.data());
  Bytes.resize(Argument.Size);
  return Bytes;
}

Expectation runOnce(const ScalarKernel &Kernel, const Launch &L, Order Turns, ForChecks *Checked) {
  const std::vector<abi::ArgumentDescription> &Arguments = Kernel.description().Arguments;
  Memory Regions;
  for (const ScalarKernel::Variable &V : Kernel.variables())
    Regions.addVariable(V.Name, V.Address, V.Size, V.IsLocal);

  Expectation Result(Arguments.size());
  std::vector<Memory::Region *> Bound(Arguments.size());
  Memory::Region &Block = Regions.addBuffer("the arguments", [](uint64_t, char *) {});
  for (size_t I = 0; I < Arguments.size(); ++I) {
    const abi::ArgumentDescription &Argument = Arguments[I];
    ExpectedArgument &Expected = Result[I];
    Expected.Name = Argument.Name;
    if (Argument.Kind == abi::ArgumentKind::Value) {
      Expected.Before = valueOf(Argument, L);
      std::memcpy(Block.Address + Argument.Offset, Expected.Before.data(), Argument.Size);
      continue;
    }
    const auto Repeated = std::find_if(Result.begin(), Result.end(), [&](const ExpectedArgument &Earlier) {
      return Earlier.Kind == Role::Buffer && Earlier.Name + std::string(RepeatSuffix) == Argument.Name;
    });
    if (Argument.Kind == abi::ArgumentKind::LocalPointer) {
      Expected.Kind = Role::Local;
      Expected.Number = LocalArgumentBytes;
      Bound[I] = &Regions.addVariable(Argument.Name, nullptr, LocalArgumentBytes, /*IsLocal=*/true);
    } else if (Repeated != Result.end()) {
      Expected.Kind = Role::SameBuffer;
      Expected.Number = Repeated - Result.begin();
      Bound[I] = Bound[Expected.Number];
    } else {
      Expected.Kind = Role::Buffer;
      Bound[I] = &Regions.addBuffer(Argument.Name, [&](uint64_t At, char *Bytes) { fillBlock(Argument, At, Bytes); });
    }
    std::memcpy(Block.Address + Argument.Offset, static_cast<void *>(&Bound[I]->Address), sizeof(char *));
  }

  if (Checked && Checked->AllowsUndefinedReads)
    Regions.allowUndefinedReads();
  const device::FlushingMode Flushing(Kernel.flushesDenormals());
  if (runWorkItems(Kernel.entry(), Block.Address, L.Items, Kernel.subGroupSize(), Turns, Regions) && Checked)
    Checked->ReturnsPastBarrier = true;
  for (size_t I = 0; I < Arguments.size(); ++I)
    if (Result[I].Kind == Role::Buffer)
      Bound[I]->describe(Result[I]);
  return Result;
}

} // namespace

std::vector<Expectation> runReference(const Case &C, abi::InstructionSet Instructions, ForChecks *Checked) {
  const ScalarKernel Kernel(C, Instructions);
  const bool LooksBack = C.Source.find(LookBackMark) != std::string::npos;
  std::vector<Expectation> Results;
  for (const Launch &L : C.Launches) {
    const Expectation &Forward = Results.emplace_back(runOnce(Kernel, L, Order::Forward, Checked));
    const Expectation Backward = runOnce(Kernel, L, LooksBack ? Order::BackwardWithinGroups : Order::Backward, Checked);
    for (size_t I = 0; I < Forward.size(); ++I)
      if (Forward[I].After != Backward[I].After || Forward[I].Uses != Backward[I].Uses)
        throw UndefinedCase(Forward[I].Name + " depends on the order of the work-items");
  }
  return Results;
}

} // namespace weft::differential
