#include "weft/abi/Schedule.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace weft::abi {
namespace {

struct Choice {
  std::string_view Name;
  std::optional<uint32_t> Schedule::*Field;
  uint32_t Least;
  uint32_t Most;
};

constexpr Choice NumericChoices[] = {
    {"width", &Schedule::Width, 1, MaxWidth},
    {"dimension", &Schedule::Dimension, 0, 2},
    {"own-vectors", &Schedule::OwnVectors, 0, 1},
    {"tile-rows", &Schedule::TileRows, 1, 256},
    {"turns", &Schedule::Turns, 0, 1},
    {"split-sums", &Schedule::SplitSums, 0, 1},
    {"stream", &Schedule::Streams, 0, 1},
    {"inline", &Schedule::Inlining, 0, UINT32_MAX},
    {"fix-contents", &Schedule::FixesContents, 0, 1},
    {"private-sums", &Schedule::PrivateSums, 0, 1},
    {"unroll-levels", &Schedule::UnrollsLevels, 0, 1},
    {"split-ids", &Schedule::SplitsIds, 0, 1},
    {"partition", &Schedule::Partitions, 0, 1},
    {"register-rows", &Schedule::RegisterRows, 1, 8},
    {"pack", &Schedule::Packs, 0, 1},
    {"refill", &Schedule::Refill, 0, 8},
    {"walk-rounds", &Schedule::WalkRounds, 1, 16},
    {"narrow-lanes", &Schedule::NarrowsLanes, 0, 1},
    {"repeats", &Schedule::Repeats, 0, 1},
    {"bundles", &Schedule::Bundles, 0, 1},
    {"rank", &Schedule::Rank, 0, UINT32_MAX},
    {"seed", &Schedule::Seed, 0, UINT32_MAX},
};

constexpr std::array<std::string_view, 3> ModeNames = {"lanes", "alone", "along"};

template <class Test> bool acceptsEachPart(std::string_view Text, char Separator, Test Accepts) {
  for (size_t End = 0; (End = Text.find(Separator)) != std::string_view::npos; Text.remove_prefix(End + 1))
    if (!Accepts(Text.substr(0, End)))
      return false;
  return Accepts(Text);
}

bool parseLoops(std::string_view Text, std::vector<LoopMode> &Into) {
  Into.clear();
  return acceptsEachPart(Text, '/', [&](std::string_view Name) {
    const auto *Found = std::ranges::find(ModeNames, Name);
    Into.push_back(LoopMode(Found - ModeNames.begin()));
    return Found != ModeNames.end();
  });
}

bool parseChoice(std::string_view Text, Schedule &Into) {
  const size_t Equals = Text.find('=');
  if (Equals == std::string_view::npos)
    return false;
  const std::string_view Name = Text.substr(0, Equals), Value = Text.substr(Equals + 1);
  if (Name == "loops")
    return parseLoops(Value, Into.Loops);
  const Choice *Found = std::ranges::find(NumericChoices, Name, &Choice::Name);
  uint32_t Number = 0;
  const auto [End, Fault] = std::from_chars(Value.begin(), Value.end(), Number);
  if (Found == std::end(NumericChoices) || Fault != std::errc() || End != Value.end())
    return false;
  Into.*Found->Field = Number;
  return Number >= Found->Least && Number <= Found->Most;
}

} // namespace

std::string toText(const Schedule &Choices) {
  std::string Text;
  for (const Choice &Each : NumericChoices)
    if (const std::optional<uint32_t> Value = Choices.*Each.Field)
      Text.append(",").append(Each.Name).append("=").append(std::to_string(*Value));
  for (const char *Lead = ",loops="; const LoopMode Mode : Choices.Loops) {
    Text.append(Lead).append(ModeNames[std::min(static_cast<size_t>(Mode), ModeNames.size() - 1)]);
    Lead = "/";
  }
  return Text.erase(0, 1);
}

std::optional<Schedule> parseSchedule(std::string_view Text) {
  Schedule Result;
  const bool IsValid =
      Text.empty() || acceptsEachPart(Text, ',', [&](std::string_view Part) { return parseChoice(Part, Result); });
  const bool ArePowersOfTwo =
      std::has_single_bit(Result.Width.value_or(1)) && std::has_single_bit(Result.RegisterRows.value_or(1));
  return IsValid && ArePowersOfTwo ? std::optional(Result) : std::nullopt;
}

Schedule merged(Schedule Preferred, const Schedule &Fallback) {
  for (const Choice &Each : NumericChoices)
    if (!(Preferred.*Each.Field))
      Preferred.*Each.Field = Fallback.*Each.Field;
  if (Preferred.Loops.empty())
    Preferred.Loops = Fallback.Loops;
  return Preferred;
}

} // namespace weft::abi
