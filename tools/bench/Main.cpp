#include "Catalog.h"
#include "Runner.h"
#include "Sweep.h"
#include "Worker.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <fstream>
#include <iostream>

using namespace weft::bench;
namespace fs = std::filesystem;

namespace {

/// The workloads with one of the names, or of a field with one; all, if there are no names.
std::vector<Comparison> selectWorkloads(const std::vector<std::string> &Names) {
  std::vector<Comparison> Selected;
  for (const Field &Group : allFields())
    for (const Workload &Candidate : Group.Workloads)
      if (Names.empty() || std::ranges::count(Names, Group.Name) || std::ranges::count(Names, Candidate.Name))
        Selected.push_back({&Group, &Candidate});
  return Selected;
}

CLI::Validator isWorkloadOrField() {
  const auto Judge = [](const std::string &Name) {
    return selectWorkloads({Name}).empty() ? Name + " is no workload or field; see --list" : "";
  };
  return {Judge, ""};
}

void save(const fs::path &File, const std::string &Text) {
  if (!(std::ofstream(File) << Text << std::flush))
    throw std::runtime_error("cannot write " + File.string());
}

/// All that it runs is Weft, so any failure counts.
int sweep(Results &All, const Schedule &Plan, const fs::path &Output) {
  runComparisons(All, Plan);
  const std::string Table = renderSweepTable(All);
  std::cout << Table << std::flush;
  save(Output / "sweep.md", Table);
  save(Output / "sweep.json", renderSweepJson(All));
  std::cerr << "Wrote sweep.md and sweep.json to " << Output.string() << '\n';
  const auto AllSucceeded = [](const Comparison &Done) {
    return std::ranges::all_of(Done.Outcomes, &std::string::empty, &Outcome::Failure);
  };
  return std::ranges::all_of(All.Comparisons, AllSucceeded) ? 0 : 1;
}

int run(int Count, char **Arguments) {
  if (Count == 3 && std::string_view(Arguments[1]) == WorkerOption) {
    serveWorkload(findWorkload(Arguments[2]));
    return 0;
  }

  Schedule Plan;
  std::vector<std::string> Names;
  std::vector<fs::path> Places;
  fs::path Output = "weft-bench-results";
  bool List = false, Sweeps = false;
  double RaceSeconds = 4;
  CLI::App Command("Compares Weft with the other OpenCL drivers on this machine.");
  Command.option_defaults()->always_capture_default();
  Command.add_option("workloads", Names, "Workloads or fields to run; all if none")
      ->check(isWorkloadOrField())
      ->default_str("");
  Command.add_flag("--list", List, "List the workloads and their fields");
  Command.add_option("--driver", Places, "An .icd file, or a folder of them, to take in place of the installed ones")
      ->check(CLI::ExistingPath)
      ->allow_extra_args(false)
      ->default_str("");
  Command.add_option("-o,--output", Output, "The folder for table.md, results.json and chart.svg");
  Command.add_option("--rounds", Plan.Rounds, "Timed rounds for each driver")->check(CLI::Range(1, 1000));
  Command.add_option("--seconds", Plan.RoundSeconds, "The length of a round")->check(CLI::Range(0.0, 60.0));
  Command.add_option("--warm-up", Plan.WarmUpSeconds, "Seconds of untimed runs first")->check(CLI::Range(0.0, 60.0));
  Command.add_option("--timeout", Plan.TimeoutSeconds, "Seconds after which a round fails")
      ->check(CLI::Range(1, 86400));
  Command.add_flag("--sweep", Sweeps, "Compare Weft's schedules with each other, and no other drivers")
      ->excludes("--driver");
  Command
      .add_option("--race", RaceSeconds, "Seconds of further warm-up in which the default settings choose a schedule")
      ->check(CLI::Range(0.0, 60.0))
      ->needs("--sweep");
  try {
    Command.parse(Count, Arguments);
  } catch (const CLI::ParseError &Error) {
    return Command.exit(Error) == 0 ? 0 : 2;
  }

  Results All{.Comparisons = selectWorkloads(Names)};
  if (List) {
    for (const Comparison &Listed : All.Comparisons)
      std::cout << Listed.Group->Name << '\t' << Listed.Measured->Name << '\n';
    return 0;
  }
  All.Drivers = findDrivers(Places);
  fs::create_directories(Output);
  if (Sweeps) {
    All.Drivers = sweepDrivers(All.Drivers.front(), RaceSeconds);
    return sweep(All, Plan, Output);
  }
  std::cerr << "Measuring the machine's memory bandwidth and FMA peak\n";
  All.Host = measureMachine(Plan.RoundSeconds * Plan.Rounds);
  runComparisons(All, Plan);

  const std::string Table = renderTable(All);
  std::cout << Table << std::flush;
  save(Output / "table.md", Table);
  save(Output / "results.json", renderJson(All));
  save(Output / "chart.svg", renderSvg(All));
  std::cerr << "Wrote table.md, results.json and chart.svg to " << Output.string() << '\n';
  return std::ranges::all_of(All.Comparisons,
                             [](const Comparison &Done) { return Done.Outcomes.front().Failure.empty(); })
             ? 0
             : 1;
}

} // namespace

int main(int Count, char **Arguments) {
  try {
    return run(Count, Arguments);
  } catch (const std::exception &Error) {
    std::cerr << "weft-bench: " << Error.what() << '\n';
    return 2;
  }
}
