#pragma once

#include "Subject.h"
#include "generator/Construct.h"
#include "weft/abi/InstructionSet.h"

#include <climits>
#include <filesystem>
#include <list>

namespace weft::differential {

/// Compares cases with the reference, reports each failure on standard output as it happens, and keeps the counts.
class Campaign {
public:
  struct Options {
    std::vector<std::string> Configurations; ///< Each case runs under all; if there are none, under two drawn.
    std::filesystem::path FailureFolder = ".";
    bool Shrink = true;
    int TimeoutSeconds = 120;
    bool RandomSchedules = false; ///< Draws one configuration, with a seed for its schedules, and not two.
    int MostStatements = INT_MAX;
    bool Shapes = false; ///< See generateShape.
    std::string Player;  ///< See Subject.
    bool IsArm = false;  ///< Whether the player's CPU is, whatever this one is. No WEFT_CPU is then drawn.

    abi::InstructionSet instructionsOf(const Subject &Weft) const;
    std::vector<std::string> configurationsFor(uint64_t Seed) const;
  };

  explicit Campaign(Options Chosen) : Chosen(std::move(Chosen)) {}

  void testSeed(uint64_t Seed);
  void testFile(const std::filesystem::path &File);

  /// Prints the counts. Returns whether all cases were defined and agreed.
  bool summarize();
  bool usedEveryConstruct() const;

private:
  void useConfigurations(const std::vector<std::string> &Wanted);
  void test(const std::string &Name, const Case &C);
  void report(const std::string &Name, Case C, Subject &Failing, Verdict Found);

  Options Chosen;
  std::vector<std::string> Current;
  std::list<Subject> Subjects;
  unsigned Cases = 0, Launches = 0, Failures = 0, Undefined = 0;
  ConstructCounts Uses{}, KernelsWith{};
  std::map<std::string, unsigned> RunsWith; ///< By setting, and by rule left out.
  std::map<std::string, unsigned> Applied;  ///< The launches whose code had each restructuring.
};

} // namespace weft::differential
