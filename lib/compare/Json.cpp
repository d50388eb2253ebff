#include "Number.h"
#include "Phrases.h"

#include <nlohmann/json.hpp>

namespace weft::compare {
namespace {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 are replaced.
std::string dump(const Json &Value) { return Value.dump(-1, ' ', false, Json::error_handler_t::replace); }

template <class T, class Convert> Json listOf(const std::vector<T> &Items, Convert Each) {
  Json List = Json::array();
  for (const T &Item : Items)
    List.push_back(Each(Item));
  return List;
}

Json placeJson(const Place &At) {
  return {{"place", At.Name}, {"element", At.Element}, {"vendor", At.Vendor}, {"reference", At.Reference}};
}

Json lineJson(const SourceLine &Line) { return {{"file", Line.File}, {"line", Line.Number}, {"text", Line.Text}}; }

Json unexplainedJson(const Place &At, const std::optional<Account> &Story) {
  Json Made = placeJson(At);
  if (!Story)
    return Made;
  Made["bound"] =
      Story->Low.empty() ? Json() : Json{{"low", Story->Low}, {"high", Story->High}, {"nan", Story->MayBeNan}};
  Made["stored_at"] = Story->Store ? lineJson(*Story->Store) : Json();
  Made["group"] = Story->Store ? Json(Story->Group) : Json();
  Made["contributions"] = listOf(Story->Contributions, [](const Contribution &Part) {
    Json Line = lineJson(Part.Line);
    Line["percent"] = Part.Percent;
    return Line;
  });
  return Made;
}

Json differenceJson(const Difference &Found) {
  const bool HasNan = Found.HasFloats && Found.LargestDistance == NanDistance;
  return {
      {"name", Found.Name},
      {"argument", Found.Argument ? Json(*Found.Argument) : Json()},
      {"type", Found.Type},
      {"values", Found.Values},
      {"differing", Found.Differing},
      {"unexplained", Found.Unexplained},
      {"beyond_judging", Found.BeyondJudging},
      {"undefined", Found.Undefined},
      {"median_bound", Found.MedianBound ? Json(*Found.MedianBound) : Json()},
      {"max_ulps", HasNan ? Json() : Json(Found.LargestDistance)},
      {"max_absolute", Found.LargestGap},
      {"first", placeJson(Found.First)},
      {"first_unexplained", Found.FirstUnexplained ? unexplainedJson(*Found.FirstUnexplained, Found.Story) : Json()},
      {"histogram", Found.Histogram}};
}

Json explanationJson(const Explanation &Why) {
  return {{"causes", listOf(Why.Causes, [](Cause Reason) { return wordingOf(Reason).Key; })},
          {"functions", Why.Functions},
          {"values", Why.Values},
          {"by_size_only", 0},
          {"variation", Why.Variation}};
}

Json findingJson(const Finding &Fault) {
  return {{"check", Fault.Check}, {"message", Fault.Message}, {"report", Fault.Report}};
}

Json launchJson(const Judgement &Launch) {
  return {{"launch", Launch.Number},
          {"kernel", Launch.Kernel},
          {"device", Launch.Device},
          {"range", Launch.Range},
          {"verdict", wordingOf(Launch.Outcome).Key},
          {"remark", Launch.Remark},
          {"differences", listOf(Launch.Differences, differenceJson)},
          {"explanations", listOf(Launch.Explanations, explanationJson)},
          {"findings", listOf(Launch.Findings, findingJson)}};
}

Json pairJson(const Pair &Both) {
  const auto NumberOf = [](const Judgement *Launch) { return Launch ? Json(Launch->Number) : Json(); };
  return {{"kernel", Both.either().Kernel},
          {"first", NumberOf(Both.First)},
          {"second", NumberOf(Both.Second)},
          {"relation", Both.relation().Key}};
}

/// An object with one more member: a list with an item on each line. No tree of the whole list is built.
template <class Items, class Convert>
std::string withList(std::string Object, const char *Name, const Items &All, Convert Each) {
  Object.back() = ',';
  Object += dump(Name) + ":[";
  for (const auto &Item : All)
    Object += (Object.back() == '[' ? "\n" : ",\n") + Each(Item);
  return Object + "\n]}";
}

} // namespace

std::string jsonReport(std::span<const Comparison> Sides, bool Strict) {
  static constexpr const char *Results[] = {"agree", "differ", "incomplete"};
  Json Head{{"weft_compare", 1}, {"result", Results[static_cast<size_t>(overall(Sides, Strict))]}};
  if (const std::optional<Divergence> Found = divergenceOf(Sides))
    Head["divergence"] = {{"pair", pairJson(Found->At)},
                          {"name", Found->Culprit.Name},
                          {"writer", wordingOf(Found->Culprit.Origin).Key},
                          {"writing_kernel", Found->Culprit.Origin ? Found->Culprit.Origin->Kernel : ""}};
  std::string Text = withList(dump(Head), "captures", Sides, [](const Comparison &Side) {
    return withList(dump({{"folder", Side.Folder},
                          {"command", Side.Command},
                          {"cut_short", Side.CutShort},
                          {"left_out", Side.LeftOut}}),
                    "launches", Side.Launches, [](const Judgement &Launch) { return dump(launchJson(Launch)); });
  });
  if (Sides.size() > 1)
    Text = withList(std::move(Text), "pairs", pairsOf(Sides), [](const Pair &Both) { return dump(pairJson(Both)); });
  return Text + '\n';
}

} // namespace weft::compare
