#include "CheckerTrial.h"

#include "Configuration.h"
#include "Planting.h"
#include "reference/Reference.h"
#include "weft/check/Finding.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace weft::differential {
namespace {

namespace fs = std::filesystem;

constexpr int MostAttempts = 4;

/// The checks that may answer a fault of the reference. A read that comes before the write that it races with is also
/// one of undefined memory, and the order decides which it seems to be.
std::set<std::string> checksFor(std::string_view Fault) {
  if (Fault.starts_with("a race"))
    return {"races"};
  if (Fault.starts_with("a read of undefined"))
    return {"uninitialized", "races"};
  return Fault.ends_with("out of bounds") ? std::set<std::string>{"bounds"} : std::set<std::string>{};
}

std::string faultOf(const Case &C, abi::InstructionSet Instructions, ForChecks *Checked = nullptr) try {
  runReference(C, Instructions, Checked);
  return "";
} catch (const UndefinedCase &Error) {
  return Error.what();
}

/// A changed kernel may use more of a buffer than the correct one did, and compute anything.
void makeRoom(std::vector<Expectation> &Expected) {
  constexpr size_t SpareBlocks = 512;
  for (Expectation &Launch : Expected)
    for (ExpectedArgument &Argument : Launch)
      if (Argument.Kind == ExpectedArgument::Role::Buffer) {
        Argument.Uses.assign(Argument.Uses.size() + SpareBlocks, BlockUse::Written);
        Argument.Before.resize(Argument.Uses.size() * BlockBytes);
        Argument.MayDiffer = true;
      }
}

} // namespace

CheckerTrial::CheckerTrial(Campaign::Options Chosen)
    : Chosen(std::move(Chosen)), Folder(fs::temp_directory_path() / ("weft-trial-" + std::to_string(getpid()))) {
  fs::create_directory(Folder);
  std::ofstream(Folder / "all") << "*:*\n";
  setenv("WEFT_CHECK", "kernels,no-signed-overflow,no-conversion,no-mul24", /*replace=*/0);
  setenv("WEFT_CHECK_LOG", (Folder / "log").c_str(), /*replace=*/1);
  setenv("WEFT_SUPPRESSIONS", (Folder / "all").c_str(), /*replace=*/1);
}

CheckerTrial::~CheckerTrial() {
  std::error_code Ignored;
  fs::remove_all(Folder, Ignored);
}

void CheckerTrial::configure(uint64_t Seed) {
  const uint64_t Turn = Seed / SeedsPerConfiguration;
  const std::vector<std::string> Choices = Chosen.configurationsFor(Seed);
  const std::string &Settings = Choices[Turn % Choices.size()];
  if (!Weft || Weft->settings() != Settings)
    Weft.emplace(Settings, Chosen.TimeoutSeconds);
}

std::set<std::string> CheckerTrial::run(const Case &C, const std::vector<Expectation> &Expected) {
  fs::remove(Folder / "log");
  Last = Weft->run(C, Expected);
  Reports.clear();
  std::set<std::string> Checks;
  std::ifstream Log(Folder / "log");
  for (std::string Line; std::getline(Log, Line);)
    if (const std::optional<check::Finding> Found = check::parseLogLine(Line);
        Found && Checks.insert(Found->Check).second)
      Reports += toText(*Found);
  return Checks;
}

void CheckerTrial::fail(const std::string &Name, const Case &C, const std::string &Reason) {
  ++Failures;
  fs::create_directories(Chosen.FailureFolder);
  const fs::path File = Chosen.FailureFolder / (Name + ".failed.cl");
  // The source comes first, so that its lines are those of the reports.
  std::ofstream(File) << C.Source << toText(Case{C.Options, C.Launches});
  std::cout << File.string() << " with \"" << Weft->settings() << "\": " << Reason << '\n' << Reports << std::flush;
}

void CheckerTrial::testCorrect(const Trial &Given) {
  const auto &[C, Name, Seed] = Given;
  configure(Seed);
  ForChecks Seen;
  const std::set<std::string> Found = run(C, runReference(C, instructionSetOf(Weft->settings()), &Seen));
  if (Last.Kind != Verdict::Outcome::Agrees)
    return fail(Name, C, Last.Detail);
  if (Found != (Seen.ReturnsPastBarrier ? std::set<std::string>{"barriers"} : std::set<std::string>{}))
    return fail(Name, C, Found.empty() ? "a return past a barrier was missed" : "a false alarm");
  ++Counts[Seen.ReturnsPastBarrier ? "kernels return past a barrier, as both say" : "correct kernels have no finding"];
}

void CheckerTrial::testPlanted(const Trial &Given) {
  const auto &[Correct, Name, Seed] = Given;
  configure(Seed);
  const abi::InstructionSet Instructions = instructionSetOf(Weft->settings());
  Random Dice(Seed);
  for (int Attempt = 0; Attempt < MostAttempts; ++Attempt) {
    const std::optional<PlantedCase> Planted = plantBug(Correct, Dice);
    if (!Planted)
      break;
    const std::string Fault = faultOf(Planted->Test, Instructions);
    const std::set<std::string> Wanted = checksFor(Fault);
    // The checks let an undefined value be read, and report only its use.
    ForChecks Lenient{.AllowsUndefinedReads = true};
    if (Wanted.empty() || (Wanted.contains("uninitialized") && faultOf(Planted->Test, Instructions, &Lenient).empty()))
      continue;
    ForChecks Seen;
    std::vector<Expectation> Expected = runReference(Correct, Instructions, &Seen);
    makeRoom(Expected);
    const std::set<std::string> Found = run(Planted->Test, Expected);
    if (Last.Kind != Verdict::Outcome::Agrees)
      return fail(Name, Planted->Test, Planted->Change + ": " + Last.Detail);
    if (std::ranges::none_of(Wanted, [&](const std::string &Check) { return Found.contains(Check); }))
      return fail(Name, Planted->Test, Planted->Change + ": missed " + Fault);
    ++Counts[(Planted->Change.ends_with("removed") ? "removed barriers" : "shifted indices") +
             (" were found that give " + Fault.substr(0, Fault.find(" in ")))];
    return;
  }
  ++Counts["kernels got no bug that the reference confirms"];
}

bool CheckerTrial::summarize() const {
  for (const auto &[What, Count] : Counts)
    std::cout << Count << ' ' << What << '\n';
  std::cout << Failures << " failed\n";
  return Failures == 0;
}

} // namespace weft::differential
