#include "Planting.h"

#include "Words.h"

namespace weft::differential {
namespace {

std::vector<size_t> placesOf(const std::string &Source, const std::string &Text) {
  std::vector<size_t> Places;
  for (size_t At = Source.find(Text); At != std::string::npos; At = Source.find(Text, At + 1))
    Places.push_back(At);
  return Places;
}

size_t closingBracket(const std::string &Source, size_t At) {
  for (int Depth = 1; Depth != 0; Depth += (Source[At] == '[') - (Source[At] == ']'))
    ++At;
  return At;
}

size_t startOfWordBefore(const std::string &Source, size_t End) {
  while (isWordCharacter(Source[End - 1]))
    --End;
  return End;
}

/// There a type stands before the name.
bool declaresArray(const std::string &Source, size_t Bracket) {
  const size_t Name = startOfWordBefore(Source, Bracket);
  return Source[Name - 1] == ' ' && isWordCharacter(Source[Name - 2]);
}

/// Global inputs are as long as the kernel needs, so a shift there seldom does harm.
bool readsInput(const std::string &Source, size_t Bracket) {
  const std::string_view Name = std::string_view(Source).substr(startOfWordBefore(Source, Bracket));
  return Name.starts_with("in_") || Name.starts_with("other_");
}

} // namespace

std::optional<PlantedCase> plantBug(const Case &Correct, Random &Dice) {
  PlantedCase Planted{Correct};
  std::string &Source = Planted.Test.Source;
  const std::vector<size_t> Barriers = placesOf(Source, "barrier(");
  std::vector<size_t> Indices = placesOf(Source, "[");
  std::erase_if(Indices, [&](size_t At) { return declaresArray(Source, At) || readsInput(Source, At); });
  // A kernel that waits would rightly hang on many such bugs.
  if ((Barriers.empty() && Indices.empty()) || Source.find("signal") != std::string::npos)
    return std::nullopt;

  const bool RemovesBarrier = Indices.empty() || (!Barriers.empty() && Dice.chance(50));
  const size_t At = Dice.pick(RemovesBarrier ? Barriers : Indices);
  const std::string Line = std::to_string(1 + std::count(Source.begin(), Source.begin() + At, '\n'));
  if (RemovesBarrier) {
    const size_t Start = startOfWordBefore(Source, At);
    Source.erase(Start, Source.find(';', At) - Start);
    Planted.Change = "the barrier on line " + Line + " removed";
  } else {
    Source.insert(closingBracket(Source, At), Dice.chance(50) ? ") + 1" : ") - 1").insert(At + 1, "(long)(");
    Planted.Change = "an index on line " + Line + " shifted";
  }
  return Planted;
}

} // namespace weft::differential
