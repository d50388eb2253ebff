#include "Phrases.h"

#include "weft/check/Utf8.h"

#include "Number.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace weft::compare {
namespace {

std::string grouped(uint64_t Count) { return fmt::format("{}", fmt::group_digits(Count)); }

std::string phraseFor(const Explanation &Why) {
  if (!Why.Functions.empty())
    return fmt::format("the allowed error of {}", fmt::join(Why.Functions, ", "));
  std::vector<std::string_view> Phrases;
  Phrases.reserve(Why.Causes.size());
  for (const Cause Reason : Why.Causes)
    Phrases.emplace_back(wordingOf(Reason).Phrase);
  return fmt::format("{}", fmt::join(Phrases, " with "));
}

std::string describe(const Place &At) {
  return fmt::format("{} is {}, the reference has {}", At.Name, At.Vendor, At.Reference);
}

uint64_t sumOf(const Judgement &Launch, uint64_t Difference::*Count) {
  uint64_t Sum = 0;
  for (const Difference &Found : Launch.Differences)
    Sum += Found.*Count;
  return Sum;
}

std::string describe(const SourceLine &Line) {
  constexpr size_t Longest = 100;
  if (Line.Number == 0)
    return "a line that the program does not name";
  return fmt::format("line {}{}{}: {:.{}}{}", Line.Number, Line.File.empty() ? "" : " of ", Line.File,
                     check::asUtf8(Line.Text), Longest, Line.Text.size() > Longest ? "..." : "");
}

void tell(const Account &Story, std::vector<std::string> &Lines) {
  if (Story.Low.empty())
    Lines.emplace_back(
        "  the order of atomics only moves these values around, and no work-item is left to give this one");
  else if (Story.Low == Story.High)
    Lines.push_back("  it must be " + Story.Low);
  else
    Lines.push_back(
        fmt::format("  it must lie from {} to {}{}", Story.Low, Story.High, Story.MayBeNan ? ", or be a NaN" : ""));
  Lines.push_back(
      Story.Store ? fmt::format("  stored by group ({}) at {}", fmt::join(Story.Group, ", "), describe(*Story.Store))
                  : "  the kernel does not store to it");
  for (const Contribution &Part : Story.Contributions)
    Lines.push_back(fmt::format("  {}% of the bound comes from {}", Part.Percent, describe(Part.Line)));
}

} // namespace

Wording wordingOf(Verdict Outcome) {
  static constexpr Wording All[] = {{"agrees", "agrees"},
                                    {"allowed", "differs as allowed"},
                                    {"not-recorded", "not recorded"},
                                    {"not-replayed", "not replayed"},
                                    {"undefined", "undefined behaviour"},
                                    {"unexplained", "unexplained"}};
  return All[static_cast<size_t>(Outcome)];
}

Wording wordingOf(Cause Reason) {
  static constexpr Wording All[] = {{"contraction", "FMA contraction"},
                                    {"denormals", "flushed denormals"},
                                    {"math", "the allowed error of a math function"},
                                    {"native", "the allowed error of a native math function"},
                                    {"division", "the allowed error of division or sqrt"},
                                    {"filtering", "the allowed error of image filtering"},
                                    {"pixel-rounding", "the rounding of written pixels"},
                                    {"sum-order", "the order of a sum"},
                                    {"atomic-order", "the order of atomics"},
                                    {"local-size", "the device's choice of local size"},
                                    {"sub-group-size", "the device's size of sub-groups"},
                                    {"zero-sign", "the sign of zero"}};
  return All[static_cast<size_t>(Reason)];
}

bool wasCompared(const Judgement &Launch) {
  return Launch.Outcome != Verdict::NotRecorded && Launch.Outcome != Verdict::NotReplayed;
}

bool fails(Verdict Outcome, bool Strict) {
  return Outcome >= Verdict::Undefined || (Strict && Outcome == Verdict::Allowed);
}

Overall overall(std::span<const Comparison> Sides, bool Strict) {
  Overall Result = Overall::Agree;
  for (const Comparison &Side : Sides) {
    if (std::ranges::any_of(Side.Launches, [&](const Judgement &Launch) { return fails(Launch.Outcome, Strict); }))
      return Overall::Differ;
    if (std::ranges::count(Side.Launches, Verdict::NotReplayed, &Judgement::Outcome) != 0 ||
        std::ranges::none_of(Side.Launches, wasCompared))
      Result = Overall::Incomplete;
  }
  return divergenceOf(Sides) ? Overall::Differ : Result;
}

std::string printable(std::string Text) {
  std::ranges::replace_if(Text, [](unsigned char C) { return std::iscntrl(C) != 0 && C != '\n' && C != '\t'; }, ' ');
  return check::asUtf8(Text);
}

std::string counted(uint64_t Count, std::string_view Noun) {
  return fmt::format("{} {}{}", grouped(Count), Noun, Count == 1 ? "" : Noun.ends_with('h') ? "es" : "s");
}

std::string causesOf(const Judgement &Launch) {
  if (Launch.Outcome == Verdict::Undefined)
    return Launch.Findings[0].Message;
  if (!wasCompared(Launch))
    return Launch.Remark.substr(0, Launch.Remark.find(":\n"));
  if (Launch.Outcome == Verdict::Unexplained)
    return "a likely fault of the vendor";
  std::vector<std::string> Phrases;
  std::set<Cause> Named;
  for (const Explanation &Why : Launch.Explanations) {
    const size_t Before = Named.size();
    Named.insert(Why.Causes.begin(), Why.Causes.end());
    if (Named.size() != Before)
      Phrases.push_back(phraseFor(Why));
  }
  if (sumOf(Launch, &Difference::BeyondJudging) != 0)
    Phrases.emplace_back("some values are beyond judging");
  return fmt::format("{}", fmt::join(Phrases, "; "));
}

std::string headline(const Judgement &Launch) {
  const std::string Causes = causesOf(Launch);
  return wordingOf(Launch.Outcome).Phrase + (Causes.empty() ? "" : ": " + Causes);
}

std::string largestDifference(const Difference &Found) {
  if (!Found.HasFloats)
    return grouped(Found.LargestDistance);
  return Found.LargestDistance == NanDistance ? "a NaN" : grouped(Found.LargestDistance) + " ULP";
}

std::vector<std::string> particulars(const Judgement &Launch) {
  std::vector<std::string> Lines;
  for (const Difference &Found : Launch.Differences) {
    Lines.push_back(fmt::format("{} ({}): {} of {} differ{}, by up to {}{}", Found.Name, Found.Type,
                                grouped(Found.Differing), counted(Found.Values, "value"),
                                Found.Differing == 1 ? "s" : "", largestDifference(Found),
                                Found.HasFloats ? fmt::format(" and {:.3g}", Found.LargestGap) : ""));
    Lines.push_back("first: " + describe(Found.First));
    if (Found.FirstUnexplained && Found.FirstUnexplained->Name != Found.First.Name)
      Lines.push_back("first unexplained: " + describe(*Found.FirstUnexplained));
    if (Found.Story)
      tell(*Found.Story, Lines);
  }
  for (const Explanation &Why : Launch.Explanations)
    Lines.push_back(fmt::format("{}: {}{}", counted(Why.Values, "value"), phraseFor(Why),
                                Why.Variation.empty() ? "" : ", bit for bit with --vary " + Why.Variation));
  const auto Count = [&](uint64_t Difference::*Part, const char *Phrase) {
    if (const uint64_t Sum = sumOf(Launch, Part); Sum != 0 && wasCompared(Launch))
      Lines.push_back(counted(Sum, "value") + Phrase);
  };
  Count(&Difference::BeyondJudging, ": beyond judging, as their bounds are wide or hang on a branch");
  Count(&Difference::Undefined, ": within the reach of undefined behaviour");
  Count(&Difference::Unexplained, ": unexplained");
  if (!Launch.Remark.empty())
    Lines.push_back(Launch.Remark);
  return Lines;
}

std::string introduction(const Comparison &Side) {
  std::set<std::string> Devices;
  for (const Judgement &Launch : Side.Launches)
    Devices.insert(Launch.Device);
  Devices.erase("");
  return fmt::format("{}: {}{}{}{}{}", Side.Folder,
                     Side.LeftOut != 0 ? "a sample of " + grouped(Side.Launches.size()) + " among " : "",
                     counted(Side.Launches.size() + Side.LeftOut, "launch"), Devices.empty() ? "" : " on ",
                     fmt::join(Devices, " and "),
                     Side.CutShort.empty() ? "" : ". The capture was cut short: " + Side.CutShort);
}

std::string tally(const Comparison &Side) {
  std::map<Verdict, uint64_t> Counts;
  for (const Judgement &Launch : Side.Launches)
    ++Counts[Launch.Outcome];
  std::vector<std::string> Parts;
  Parts.reserve(Counts.size());
  for (const auto &[Outcome, Count] : Counts)
    Parts.push_back(fmt::format("{}: {}", wordingOf(Outcome).Phrase, grouped(Count)));
  return fmt::format("{}", fmt::join(Parts, ", "));
}

std::string conclusion(std::span<const Comparison> Sides, bool Strict) {
  const Overall Result = overall(Sides, Strict);
  if (Result == Overall::Incomplete)
    return "No verdict: a launch could not be replayed, or there was none to compare.";
  std::string Text;
  bool Allowed = false, Lacking = false;
  uint64_t Beyond = 0;
  for (const Comparison &Side : Sides) {
    for (const Judgement &Launch : Side.Launches) {
      if (Text.empty() && fails(Launch.Outcome, Strict))
        Text = fmt::format("The results differ, first at launch {} of {}.", Launch.Number, Side.Folder);
      Allowed |= Launch.Outcome == Verdict::Allowed;
      Lacking |= Launch.Outcome == Verdict::NotRecorded;
      Beyond += sumOf(Launch, &Difference::BeyondJudging);
    }
  }
  const auto Departs = [](const Pair &Both) { return std::string_view(Both.relation().Key) == "depart"; };
  if (const std::optional<Divergence> Found = divergenceOf(Sides))
    Text += (Text.empty() ? "" : " ") + describe(*Found);
  else if (Text.empty() && std::ranges::any_of(pairsOf(Sides), Departs))
    Text = "The captures end differently, but only in ways that the specification allows.";
  else if (Text.empty())
    Text = fmt::format("The results {}agree with the reference{}.", Lacking ? "that were recorded " : "",
                       Allowed ? ", as far as the specification asks" : "");
  return Text + (Beyond != 0
                     ? fmt::format(" {} beyond judging.", counted(Beyond, "value") + (Beyond == 1 ? " is" : " are"))
                     : "");
}

} // namespace weft::compare
