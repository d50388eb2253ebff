#include "Results.h"

#include <nlohmann/json.hpp>

namespace weft::bench {
namespace {

using Json = nlohmann::ordered_json;

Json orNull(std::optional<double> Value) { return Value ? Json(*Value) : Json(); }

} // namespace

std::string renderJson(const Results &All) {
  Json Root = {{"format", 1},
               {"machine",
                {{"processor", All.Host.Processor},
                 {"threads", All.Host.Threads},
                 {"bytes_per_second", All.Host.BytesPerSecond},
                 {"operations_per_second", All.Host.OperationsPerSecond}}},
               {"mean_lead", {{"throughput", orNull(All.meanLead(false))}, {"latency", orNull(All.meanLead(true))}}}};
  for (size_t I = 0; I < All.Drivers.size(); ++I)
    Root["drivers"][All.Drivers[I].Name] = {{"library", All.Drivers[I].Library}, {"device", All.Devices[I]}};
  for (const Comparison &Compared : All.Comparisons) {
    Json Entry = {{"field", Compared.Group->Name},
                  {"operations", Compared.Operations},
                  {"bytes", Compared.Bytes},
                  {"lead", orNull(Compared.lead())},
                  {"times_native", orNull(Compared.timesNative())}};
    for (size_t I = 0; I < All.Drivers.size(); ++I) {
      const Outcome &Got = Compared.Outcomes[I];
      Entry["drivers"][All.Drivers[I].Name] =
          Got.seconds() ? Json{{"seconds", *Got.seconds()}, {"rounds", Got.Rounds}} : Json{{"failure", Got.Failure}};
    }
    Root["workloads"][Compared.Measured->Name] = std::move(Entry);
  }
  return Root.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace weft::bench
