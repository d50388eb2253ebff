#include "weft/settings/Semantics.h"

#include "Values.h"

#include <algorithm>
#include <bit>

namespace weft {
namespace {

using abi::Semantics;

struct Item {
  std::string_view Name;
  uint64_t Semantics::*Field;
  uint64_t Most = UINT32_MAX;
};

constexpr Item Items[] = {{"contract", &Semantics::Contract, 3}, {"flush", &Semantics::Flush, 1},
                          {"round", &Semantics::Round},          {"math", &Semantics::Math},
                          {"divide", &Semantics::Divide},        {"native", &Semantics::Native},
                          {"filter", &Semantics::Filter, 3},     {"sum", &Semantics::Sum},
                          {"order", &Semantics::Order},          {"sub-group", &Semantics::SubGroupSize, 64},
                          {"fresh", &Semantics::FreshByte, 255}};

bool parseItem(std::string_view Text, Semantics &Into) {
  const size_t Equals = Text.find('=');
  if (Equals == std::string_view::npos)
    return false;
  const std::string_view Name = Text.substr(0, Equals), Value = Text.substr(Equals + 1);
  if (Name == "only") {
    Into.Only = Value;
    return !Value.empty();
  }
  const Item *Known = std::ranges::find(Items, Name, &Item::Name);
  const std::optional<uint64_t> Number = parseNumber(Value);
  if (Known == std::end(Items) || !Number || *Number > Known->Most)
    return false;
  Into.*Known->Field = *Number;
  return std::popcount(Into.SubGroupSize) <= 1;
}

Semantics semanticsOf(const Settings &Asked) {
  Semantics Result = Asked.Variation.value_or(Semantics{.Reference = Asked.Reference});
  if (const std::optional<uint64_t> Seed = Asked.ShuffleSeed) {
    Result.Order = abi::FirstSeed + *Seed;
    Result.Sum = *Seed % abi::FirstSeed;
    Result.FreshByte = 1 + abi::scramble(Result.Order) % 255;
    // Any five seeds in a row try every size. A profile stands for a device that has just one.
    if (Asked.Profile.empty())
      Result.SubGroupSize = uint64_t{4} << *Seed % 5;
  }
  return Result;
}

} // namespace

std::optional<Semantics> parseVariation(std::string_view Text) {
  Semantics Result{.Reference = true};
  const auto Add = [&](std::string_view Each) { return parseItem(Each, Result); };
  if (!Text.empty() && Text != "none" && !acceptsEachPart(Text, Add))
    return std::nullopt;
  return Result;
}

const Semantics &processSemantics() {
  static const Semantics *const Current = new Semantics(semanticsOf(settings()));
  return *Current;
}

} // namespace weft
