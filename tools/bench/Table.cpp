#include "Results.h"

#include <fmt/core.h>

namespace weft::bench {
namespace {

constexpr size_t TextColumns = 2;

std::string shareOfPeak(const Comparison &Compared, const Machine &Host) {
  const auto Seconds = Compared.Outcomes.front().seconds();
  if (Seconds && Compared.Operations > 0)
    return fmt::format("{:.0f}% of FMA", 100 * Compared.Operations / *Seconds / Host.OperationsPerSecond);
  if (Seconds && Compared.Bytes > 0)
    return fmt::format("{:.0f}% of memory", 100 * Compared.Bytes / *Seconds / Host.BytesPerSecond);
  return "";
}

} // namespace

std::string layOut(const std::vector<TableRow> &Rows) {
  std::vector<size_t> Widths(Rows.front().size(), 3);
  for (const TableRow &Cells : Rows)
    for (size_t I = 0; I < Cells.size(); ++I)
      Widths[I] = std::max(Widths[I], Cells[I].size());
  std::string Text;
  for (const TableRow &Cells : Rows) {
    for (size_t I = 0; I < Cells.size(); ++I)
      Text += I < TextColumns ? fmt::format("| {:<{}} ", Cells[I], Widths[I])
                              : fmt::format("| {:>{}} ", Cells[I], Widths[I]);
    Text += "|\n";
    if (&Cells != &Rows.front())
      continue;
    for (size_t I = 0; I < Cells.size(); ++I)
      Text += '|' + std::string(Widths[I] + 1, '-') + (I < TextColumns ? '-' : ':');
    Text += "|\n";
  }
  return Text;
}

std::string renderTable(const Results &All) {
  std::string Text = fmt::format("{}, {} threads: memory {:.1f} GB/s, FMA peak {:.0f} GFLOP/s\n\n", All.Host.Processor,
                                 All.Host.Threads, All.Host.BytesPerSecond / 1e9, All.Host.OperationsPerSecond / 1e9);
  std::vector<TableRow> Rows = {{"Field", "Workload"}};
  for (size_t I = 0; I < All.Drivers.size(); ++I) {
    Text += fmt::format("- {}: {}\n", All.Drivers[I].Name, All.Devices[I].empty() ? "no device" : All.Devices[I]);
    Rows.front().push_back(All.Drivers[I].Name);
  }
  Rows.front().insert(Rows.front().end(), {"Weft's lead", "Times native", "Weft's rate"});

  std::string Notes;
  for (const Comparison &Compared : All.Comparisons) {
    TableRow &Cells = Rows.emplace_back(TableRow{Compared.Group->Name, Compared.Measured->Name});
    for (size_t I = 0; I < All.Drivers.size(); ++I) {
      const Outcome &Got = Compared.Outcomes[I];
      Cells.push_back(Got.seconds() ? formatSeconds(*Got.seconds()) : "failed");
      if (!Got.seconds())
        Notes += fmt::format("- {} on {}: {}\n", Compared.Measured->Name, All.Drivers[I].Name, Got.Failure);
    }
    Cells.push_back(Compared.lead() ? fmt::format("{:.2f}", *Compared.lead()) : "");
    Cells.push_back(Compared.timesNative() ? fmt::format("{:.2f}", *Compared.timesNative()) : "");
    Cells.push_back(shareOfPeak(Compared, All.Host));
  }
  for (const bool OfLatency : {false, true})
    if (const auto Lead = All.meanLead(OfLatency))
      Notes += fmt::format("- Weft's mean lead in {}: {:.2f}\n", OfLatency ? "latency" : "throughput", *Lead);
  return Text + '\n' + layOut(Rows) + (Notes.empty() ? "" : '\n' + Notes);
}

} // namespace weft::bench
