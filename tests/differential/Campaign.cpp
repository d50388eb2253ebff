#include "Campaign.h"

#include "Configuration.h"
#include "Shrinker.h"
#include "generator/Generator.h"
#include "generator/Shapes.h"
#include "reference/Reference.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <iostream>

namespace weft::differential {
namespace {

using Outcome = Verdict::Outcome;

/// With the value at which each changes nothing.
constexpr std::pair<const char *, int> Restructurings[] = {
    {"fix-contents", 0},  {"private-sums", 0}, {"split-ids", 0}, {"partition", 0},
    {"register-rows", 1}, {"pack", 0},         {"refill", 0},    {"walk-rounds", 1},
    {"narrow-lanes", 0},  {"repeats", 0},      {"bundles", 0},   {"unroll-levels", 0}};

const char *nameOf(Outcome Kind) {
  static constexpr const char *Names[] = {"agrees", "differs", "refused", "crashed", "hung"};
  return Names[static_cast<size_t>(Kind)];
}

std::string withoutCpu(std::string Settings) {
  if (const size_t Start = Settings.find(" WEFT_CPU="); Start != std::string::npos)
    Settings.erase(Start, Settings.find(' ', Start + 1) - Start);
  return Settings;
}

} // namespace

abi::InstructionSet Campaign::Options::instructionsOf(const Subject &Weft) const {
  return IsArm ? abi::InstructionSet::Neon : instructionSetOf(Weft.settings());
}

std::vector<std::string> Campaign::Options::configurationsFor(uint64_t Seed) const {
  if (!Configurations.empty())
    return Configurations;
  const uint64_t Turn = Seed / SeedsPerConfiguration;
  if (Shapes)
    return {drawForShapes(Turn)};
  return RandomSchedules ? std::vector{drawRandomSchedules(Turn)} : drawConfigurations(Turn);
}

void Campaign::useConfigurations(const std::vector<std::string> &Wanted) {
  if (Wanted == Current)
    return;
  Current = Wanted;
  for (Subject &Each : Subjects)
    for (const std::string &Launch : Each.finish())
      for (const auto &[Name, Off] : Restructurings)
        if (const size_t At = Launch.find(',' + std::string(Name) + '='); At != std::string::npos)
          Applied[Name] += std::stoi(Launch.substr(Launch.find('=', At) + 1)) != Off ? 1 : 0;
  Subjects.clear();
  for (const std::string &Settings : Wanted)
    Subjects.emplace_back(Chosen.IsArm ? withoutCpu(Settings) : Settings, Chosen.TimeoutSeconds, Chosen.Player);
}

void Campaign::testSeed(uint64_t Seed) {
  useConfigurations(Chosen.configurationsFor(Seed));
  if (Chosen.Shapes)
    return test("shape-" + std::to_string(Seed), generateShape(Seed));
  auto [Test, Constructs] = generateCase(Seed, Signals::AtomicOrVolatile, Chosen.MostStatements);
  // Each launch would compile hot variants of its own.
  if (Chosen.RandomSchedules && Current.front().find("WEFT_SPECIALIZE=never") == std::string::npos)
    Test.Launches.resize(1);
  for (size_t I = 0; I < Constructs.size(); ++I) {
    Uses[I] += Constructs[I];
    KernelsWith[I] += Constructs[I] != 0;
  }
  test("seed-" + std::to_string(Seed), Test);
}

void Campaign::testFile(const std::filesystem::path &File) {
  useConfigurations(Chosen.Configurations.empty() ? std::vector<std::string>{""} : Chosen.Configurations);
  test(File.stem(), readCase(File));
}

void Campaign::test(const std::string &Name, const Case &C) {
  ++Cases;
  std::map<abi::InstructionSet, std::vector<Expectation>> Expected;
  for (Subject &Weft : Subjects) {
    const abi::InstructionSet Instructions = Chosen.instructionsOf(Weft);
    try {
      if (!Expected.contains(Instructions))
        Expected[Instructions] = runReference(C, Instructions);
    } catch (const UndefinedCase &Error) {
      ++Undefined;
      std::cout << Name << " is not a valid test: " << Error.what() << '\n' << std::flush;
      return;
    }
    Launches += C.Launches.size();
    for (const std::string &Setting : split(Weft.settings(), ' '))
      for (const std::string &Value : split(Setting.substr(Setting.find('=') + 1), ','))
        ++RunsWith[Setting.substr(0, Setting.find('=') + 1) + (Value.starts_with("seed=") ? "seed=N" : Value)];
    if (Verdict Found = Weft.run(C, Expected[Instructions]); Found.Kind != Outcome::Agrees)
      return report(Name, C, Weft, std::move(Found));
  }
}

void Campaign::report(const std::string &Name, Case C, Subject &Failing, Verdict Found) {
  ++Failures;
  std::cout << Name << ' ' << nameOf(Found.Kind) << " with \"" << Failing.settings() << "\" in launch "
            << toText(C.Launches[Found.Launch]) << ":\n  " << Found.Detail << '\n'
            << std::flush;
  // Each step towards a smaller hang would wait for the timeout.
  if (Chosen.Shrink && Found.Kind != Outcome::Hung) {
    C = shrink(C, [&](const Case &Smaller) {
      try {
        Verdict Next = Failing.run(Smaller, runReference(Smaller, Chosen.instructionsOf(Failing)));
        if (Next.Kind != Found.Kind)
          return false;
        Found = std::move(Next);
        return true;
      } catch (const UndefinedCase &) {
        return false;
      }
    });
    std::cout << toText(C) << "  " << Found.Detail << '\n';
  }
  std::filesystem::create_directories(Chosen.FailureFolder);
  const std::filesystem::path File = Chosen.FailureFolder / (Name + ".failed.cl");
  std::ofstream(File) << "// Failed with: " << Failing.settings() << '\n' << toText(C);
  std::cout << "  saved as " << File.string() << '\n' << std::flush;
}

bool Campaign::usedEveryConstruct() const {
  const auto WasApplied = [&](const auto &Each) { return Applied.contains(Each.first) && Applied.at(Each.first) != 0; };
  return Chosen.Shapes ? std::ranges::all_of(Restructurings, WasApplied) : std::ranges::count(Uses, 0) == 0;
}

bool Campaign::summarize() {
  useConfigurations({});
  constexpr int NameWidth = 40;
  constexpr int CountWidth = 9;
  const auto Row = [](std::string_view Name, const auto &...Counts) {
    std::cout << std::left << std::setw(NameWidth) << Name << std::right;
    ((std::cout << std::setw(CountWidth) << Counts), ...) << '\n';
  };
  if (Uses != ConstructCounts{}) {
    Row("Construct", "Kernels", "Uses");
    for (size_t I = 0; I < Uses.size(); ++I)
      Row(ConstructNames[I], KernelsWith[I], Uses[I]);
  }
  Row("Restructuring", "Launches");
  for (const auto &Each : Restructurings)
    Row(Each.first, Applied[Each.first]);
  Row("Setting", "Kernels");
  for (const auto &[Setting, Runs] : RunsWith)
    Row(Setting, Runs);
  std::cout << Cases << " kernels, ";
  if (Uses != ConstructCounts{})
    std::cout << KernelsWith[Construct("call").Index] << " with calls, ";
  std::cout << Launches << " launches: " << Failures << " failed, " << Undefined << " not valid\n";
  return Failures == 0 && Undefined == 0;
}

} // namespace weft::differential
