#include "Phrases.h"

#include <algorithm>

namespace weft::compare {
namespace {

constexpr size_t MostReportsForLaunch = 3;

std::string indented(const std::string &Text) {
  std::string Result = "    ";
  for (const char C : Text.substr(0, Text.find_last_not_of('\n') + 1))
    Result += C == '\n' ? std::string("\n    ") : std::string(1, C);
  return Result + '\n';
}

/// Launches of one kernel with one headline are told once, by the first of them.
std::string summarize(const Comparison &Side) {
  std::vector<std::pair<const Judgement *, uint64_t>> Groups;
  std::map<std::pair<std::string, std::string>, size_t> Positions;
  for (const Judgement &Launch : Side.Launches) {
    if (Launch.Outcome == Verdict::Agrees)
      continue;
    const auto [Position, IsNew] = Positions.try_emplace({Launch.Kernel, headline(Launch)}, Groups.size());
    if (IsNew)
      Groups.emplace_back(&Launch, 0);
    else
      ++Groups[Position->second].second;
  }
  // The worst come last, where a terminal still shows them.
  std::ranges::sort(Groups, {}, [](const auto &Group) { return std::pair(Group.first->Outcome, Group.first->Number); });

  std::string Text = introduction(Side) + '\n';
  for (const auto &[Launch, Others] : Groups) {
    Text += "\nLaunch " + std::to_string(Launch->Number) + ", " + Launch->Kernel +
            (Others != 0 ? " (and " + std::to_string(Others) + " more)" : "") + ": " + headline(*Launch) + '\n';
    for (const std::string &Line : particulars(*Launch))
      if (Line != causesOf(*Launch))
        Text += indented(Line);
    for (size_t Index = 0; Index < std::min(Launch->Findings.size(), MostReportsForLaunch); ++Index)
      Text += indented(Launch->Findings[Index].Report);
  }
  return Text + (Side.Launches.empty() ? "\n" : '\n' + tally(Side) + '\n');
}

std::string sideBySide(std::span<const Comparison> Sides) {
  std::map<std::string, uint64_t> Counts;
  std::string Departure;
  for (const Pair &Both : pairsOf(Sides)) {
    ++Counts[Both.relation().Phrase];
    if (!Departure.empty() || std::string_view(Both.relation().Key) != "depart")
      continue;
    Departure = "They first depart at " + Both.First->Kernel + ":\n";
    for (const auto &[Side, Launch] : {std::pair(&Sides[0], Both.First), {&Sides[1], Both.Second}})
      Departure += indented(Side->Folder + ", launch " + std::to_string(Launch->Number) + ": " + headline(*Launch));
  }
  std::string Text = "\nBetween " + Sides[0].Folder + " and " + Sides[1].Folder + ":\n";
  for (const auto &[Relation, Count] : Counts)
    Text += indented(counted(Count, "launch") + ": " + Relation);
  return Text + Departure;
}

} // namespace

std::string summaryReport(std::span<const Comparison> Sides, bool Strict) {
  std::string Text = summarize(Sides[0]);
  if (Sides.size() > 1)
    Text += '\n' + summarize(Sides[1]) + sideBySide(Sides);
  return printable(Text + conclusion(Sides, Strict) + '\n');
}

} // namespace weft::compare
