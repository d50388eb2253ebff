// Two captures side by side.
#include "Phrases.h"

#include <algorithm>
#include <deque>

namespace weft::compare {
namespace {

/// The indices of the inputs that differ, with fresh memory first.
std::vector<size_t> differingInputs(const Pair &Both) {
  std::vector<size_t> Indices;
  for (size_t Index = 0; Index < std::min(Both.First->Given.size(), Both.Second->Given.size()); ++Index)
    if (Both.First->Given[Index].Contents != Both.Second->Given[Index].Contents)
      Indices.push_back(Index);
  std::ranges::sort(Indices, {}, [&](size_t Index) {
    const std::optional<capture::History> &Origin = Both.First->Given[Index].Origin;
    return std::pair(!Origin || Origin->Last != capture::Writer::Nobody, Index);
  });
  return Indices;
}

} // namespace

Wording Pair::relation() const {
  if (!First || !Second)
    return {"unpaired", "in one capture only"};
  if (!wasCompared(*First) || !wasCompared(*Second))
    return {"unknown", "not compared"};
  if (First->Results == Second->Results)
    return {"same", "the same results"};
  // Inputs that the kernel overwrites make no difference.
  return First->Inputs == Second->Inputs || First->ReferenceResults == Second->ReferenceResults
             ? Wording{"depart", "different results from the same inputs"}
             : Wording{"other-inputs", "different inputs already"};
}

std::vector<Pair> pairsOf(std::span<const Comparison> Sides) {
  std::vector<Pair> Pairs;
  std::map<std::string_view, std::deque<size_t>> Waiting;
  for (const Judgement &Launch : Sides[0].Launches) {
    Waiting[Launch.Kernel].push_back(Pairs.size());
    Pairs.push_back({&Launch});
  }
  if (Sides.size() == 1)
    return Pairs;
  for (const Judgement &Launch : Sides[1].Launches) {
    if (std::deque<size_t> &Partners = Waiting[Launch.Kernel]; Partners.empty()) {
      Pairs.push_back({nullptr, &Launch});
    } else {
      Pairs[Partners.front()].Second = &Launch;
      Partners.pop_front();
    }
  }
  return Pairs;
}

Wording wordingOf(const std::optional<capture::History> &Origin) {
  static constexpr Wording All[] = {{"unknown", "the capture does not say who wrote it"},
                                    {"nobody", "nobody had written it"},
                                    {"host", "the host wrote it last"},
                                    {"copy", "a copy wrote it last"},
                                    {"kernel", "it was last written by the kernel "}};
  return Origin ? All[static_cast<size_t>(Origin->Last)] : Wording{"argument", "the host gave it as a value"};
}

std::optional<Divergence> divergenceOf(std::span<const Comparison> Sides) {
  // After launches that depart, or that were not compared, other inputs are to be expected.
  bool HasDeparted = Sides[0].LeftOut != 0;
  for (const Pair &Both : Sides.size() > 1 ? pairsOf(Sides) : std::vector<Pair>()) {
    const std::string_view Relation = Both.relation().Key;
    if (Relation != "other-inputs") {
      HasDeparted |= Relation == "depart" || Relation == "unknown";
      continue;
    }
    const std::vector<size_t> Indices = differingInputs(Both);
    const auto IsUnwritten = [&](size_t Index) {
      return std::string_view(wordingOf(Both.First->Given[Index].Origin).Key) == "nobody";
    };
    if (!HasDeparted || (!Indices.empty() && std::ranges::all_of(Indices, IsUnwritten)))
      return Divergence{Both, Indices.empty() ? Input{"its range"} : Both.First->Given[Indices[0]]};
  }
  return std::nullopt;
}

std::string describe(const Divergence &Found) {
  const std::optional<capture::History> &Origin = Found.Culprit.Origin;
  const bool IsPartlyFresh = Origin && Origin->WasFresh && Origin->Last != capture::Writer::Nobody;
  return "The captures end differently: " + Found.Culprit.Name + " already differs before launch " +
         std::to_string(Found.At.First->Number) + ", " + Found.At.First->Kernel + ", and " + wordingOf(Origin).Phrase +
         (Origin ? Origin->Kernel : "") +
         (IsPartlyFresh ? ". It was made without contents, so parts of it may never have been written." : ".");
}

} // namespace weft::compare
