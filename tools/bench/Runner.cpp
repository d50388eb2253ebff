#include "Runner.h"

#include "Worker.h"

#include <fmt/core.h>

#include <cstdlib>
#include <system_error>

namespace weft::bench {
namespace {

class TemporaryFolder {
public:
  TemporaryFolder() {
    if (!mkdtemp(Path.data()))
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
  }
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder() {
    std::error_code Ignored;
    std::filesystem::remove_all(Path, Ignored);
  }

  std::filesystem::path path() const { return Path; }

private:
  std::string Path = std::filesystem::temp_directory_path() / "weft-bench-XXXXXX";
};

/// The drivers take turns round by round, so that a change in the machine's speed falls on all alike. Round 0 warms up.
void compare(Comparison &Compared, Results &All, const Schedule &Plan, const std::filesystem::path &Scratch) {
  const Workload &Measured = *Compared.Measured;
  std::vector<std::optional<WorkerProcess>> Workers(All.Drivers.size());
  Compared.Outcomes.resize(Workers.size());
  for (int Round = 0; Round <= Plan.Rounds; ++Round)
    for (size_t I = 0; I < Workers.size(); ++I) {
      Outcome &Got = Compared.Outcomes[I];
      if (!Got.Failure.empty())
        continue;
      try {
        if (!Workers[I])
          Workers[I].emplace(All.Drivers[I], Measured, Scratch / std::to_string(I), Plan.TimeoutSeconds);
        // A driver may change to other code once a kernel is hot, so both the first and the last run are checked.
        if (Round == 0 && !Measured.FromStart)
          Workers[I]->run(0, true);
        const double WarmUpSeconds = Plan.WarmUpSeconds + All.Drivers[I].ExtraWarmUpSeconds;
        const Reply Answer =
            Workers[I]->run(Round == 0 ? WarmUpSeconds : Plan.RoundSeconds, Round == Plan.Rounds || Measured.FromStart,
                            /*AlsoNative=*/I == 0 && Round > 0);
        if (Round > 0)
          Got.Rounds.push_back(Answer.Seconds);
        if (Answer.NativeSeconds != 0)
          Compared.NativeRounds.push_back(Answer.NativeSeconds);
        Compared.Operations = Answer.Operations;
        Compared.Bytes = Answer.Bytes;
        All.Devices[I] = Answer.Text;
      } catch (const std::runtime_error &Error) {
        Got.Failure = Error.what();
      }
      if (Measured.FromStart || !Got.Failure.empty())
        Workers[I].reset();
    }
}

} // namespace

void runComparisons(Results &All, const Schedule &Plan) {
  const TemporaryFolder Scratch;
  All.Devices.resize(All.Drivers.size());
  int Number = 0;
  for (Comparison &Compared : All.Comparisons) {
    fmt::print(stderr, "[{:2}/{}] {:<18}", ++Number, All.Comparisons.size(), Compared.Measured->Name);
    compare(Compared, All, Plan, Scratch.path());
    for (size_t I = 0; I < All.Drivers.size(); ++I) {
      const auto Seconds = Compared.Outcomes[I].seconds();
      fmt::print(stderr, "  {} {:>8}", All.Drivers[I].Name, Seconds ? formatSeconds(*Seconds) : "failed");
    }
    fmt::print(stderr, "\n");
  }
}

} // namespace weft::bench
