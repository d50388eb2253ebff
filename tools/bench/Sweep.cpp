#include "Sweep.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weft::bench {
namespace {

using Json = nlohmann::ordered_json;

// The places of the drivers: each rank at its own number, and then these.
constexpr size_t Ranks = 7, FirstGuess = 0, FirstTier = Ranks, Raced = Ranks + 1;

std::optional<size_t> bestCandidate(const Comparison &Row) {
  std::optional<size_t> Best;
  for (size_t I = 0; I <= FirstTier; ++I)
    if (const auto Seconds = Row.Outcomes[I].seconds(); Seconds && (!Best || Seconds < Row.Outcomes[*Best].seconds()))
      Best = I;
  return Best;
}

std::optional<double> regret(const Comparison &Row, size_t Of) {
  const std::optional<size_t> Best = bestCandidate(Row);
  const auto Own = Row.Outcomes[Of].seconds(), Least = Best ? Row.Outcomes[*Best].seconds() : std::nullopt;
  return Own && Least ? std::optional(*Own / *Least) : std::nullopt;
}

/// No schedule changes a latency, so those would only dilute the mean.
std::optional<double> meanRegret(const Results &All, size_t Of) {
  return All.geometricMean(/*OfLatency=*/false, [&](const Comparison &Row) { return regret(Row, Of); });
}

std::string formatRatio(std::optional<double> Ratio) { return Ratio ? fmt::format("{:.2f}", *Ratio) : ""; }

Json orNull(std::optional<double> Value) { return Value ? Json(*Value) : Json(); }

} // namespace

std::vector<Driver> sweepDrivers(const Driver &Weft, double RaceSeconds) {
  std::vector<Driver> All;
  // An empty setting counts as none, and replaces the user's.
  const auto Add = [&](const std::string &Name, const char *When, const std::string &Choices) {
    All.push_back({Name, Weft.Library, {{"WEFT_SPECIALIZE", When}, {"WEFT_SCHEDULE", Choices}}});
  };
  for (size_t Rank = 0; Rank < Ranks; ++Rank)
    Add(fmt::format("rank-{}", Rank), "always", fmt::format("rank={}", Rank));
  Add("first-tier", "never", "");
  Add("default", "", "");
  All.back().ExtraWarmUpSeconds = RaceSeconds;
  return All;
}

std::string renderSweepTable(const Results &All) {
  std::vector<TableRow> Rows = {{"Workload", "Best", "Its time", "Regret of the first guess", "Regret after racing"}};
  std::string Notes;
  for (const Comparison &Row : All.Comparisons) {
    const std::optional<size_t> Best = bestCandidate(Row);
    const std::optional<double> Seconds = Best ? Row.Outcomes[*Best].seconds() : std::nullopt;
    Rows.push_back({Row.Measured->Name, Best ? All.Drivers[*Best].Name : "",
                    Seconds ? formatSeconds(*Seconds) : "failed", formatRatio(regret(Row, FirstGuess)),
                    formatRatio(regret(Row, Raced))});
    for (size_t I = 0; I < All.Drivers.size(); ++I)
      if (!Row.Outcomes[I].seconds())
        Notes += fmt::format("- {} with {}: {}\n", Row.Measured->Name, All.Drivers[I].Name, Row.Outcomes[I].Failure);
  }
  Rows.push_back(
      {"geometric mean", "", "", formatRatio(meanRegret(All, FirstGuess)), formatRatio(meanRegret(All, Raced))});
  return layOut(Rows) + (Notes.empty() ? "" : '\n' + Notes);
}

std::string renderSweepJson(const Results &All) {
  Json Root = {
      {"format", 1},
      {"device", All.Devices[Raced]},
      {"mean_regret",
       {{"first_guess", orNull(meanRegret(All, FirstGuess))}, {"after_racing", orNull(meanRegret(All, Raced))}}}};
  for (const Comparison &Row : All.Comparisons) {
    const std::optional<size_t> Best = bestCandidate(Row);
    Json Entry = {
        {"field", Row.Group->Name},
        {"best", Best ? Json(All.Drivers[*Best].Name) : Json()},
        {"regret", {{"first_guess", orNull(regret(Row, FirstGuess))}, {"after_racing", orNull(regret(Row, Raced))}}}};
    for (size_t I = 0; I < All.Drivers.size(); ++I) {
      const Outcome &Got = Row.Outcomes[I];
      Entry["runs"][All.Drivers[I].Name] = Got.seconds()
                                               ? Json{{"seconds", orNull(Got.seconds())}, {"rounds", Got.Rounds}}
                                               : Json{{"failure", Got.Failure}};
    }
    Root["workloads"][Row.Measured->Name] = std::move(Entry);
  }
  return Root.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace weft::bench
