// Runs generated or saved kernels on Weft and on a scalar reference, and compares every byte.
#include "CheckerTrial.h"
#include "generator/Generator.h"
#include "generator/Shapes.h"

#include <llvm/Support/CommandLine.h>

#include <iostream>

using namespace weft::differential;
namespace cl = llvm::cl;

int main(int Argc, char **Argv) try {
  cl::OptionCategory Own("Options");
  cl::list<std::string> Files(cl::Positional, cl::desc("[saved cases, to run in place of generated ones]"),
                              cl::cat(Own));
  cl::opt<uint64_t> First("seed", cl::desc("The first seed"), cl::init(0), cl::cat(Own));
  cl::opt<uint64_t> Count("count", cl::desc("How many kernels to generate"), cl::init(1), cl::cat(Own));
  cl::list<std::string> With("with",
                             cl::desc("Run each kernel with these settings, not with drawn ones; may be repeated"),
                             cl::value_desc("'NAME=VALUE ...'"), cl::cat(Own));
  cl::opt<bool> Schedules("random-schedules", cl::desc("Run each kernel under one configuration, of random schedules"),
                          cl::cat(Own));
  cl::opt<bool> Shapes("shapes", cl::desc("Generate the shapes that restructurings look for"), cl::cat(Own));
  cl::opt<int> Statements("statements", cl::desc("Keep each kernel and function to about so many statements"),
                          cl::init(INT_MAX), cl::cat(Own));
  cl::opt<std::string> Folder("failures", cl::desc("Where to save failing cases"), cl::init("."), cl::cat(Own));
  cl::opt<bool> NoShrink("no-shrink", cl::desc("Save failing cases as they are"), cl::cat(Own));
  cl::opt<int> Timeout("timeout", cl::desc("Seconds after which a launch counts as hung"),
                       cl::init(Campaign::Options().TimeoutSeconds), cl::cat(Own));
  cl::opt<bool> NeedsAll(
      "every-construct",
      cl::desc("Fail if some construct was never generated, or with --shapes, some restructuring never applied"),
      cl::cat(Own));
  cl::opt<bool> Print("show", cl::desc("Print the case of the first seed, and run nothing"), cl::cat(Own));
  cl::opt<bool> Checks("check", cl::desc("Run with checks on, which must raise no false alarm"), cl::cat(Own));
  cl::opt<bool> Plants("plant", cl::desc("Plant a bug in each kernel, which the checks must find"), cl::cat(Own));
  cl::opt<std::string> Player(
      "player", cl::desc("A command that starts weft-differential-player, as under an emulator"), cl::cat(Own));
  cl::opt<bool> IsArm("arm", cl::desc("The player runs on AArch64"), cl::cat(Own));
  cl::HideUnrelatedOptions(Own);
  cl::ParseCommandLineOptions(Argc, Argv, "Compares kernels on Weft with a scalar reference\n");

  if (Print) {
    std::cout << toText(Shapes ? generateShape(First)
                               : generateCase(First, Signals::AtomicOrVolatile, Statements).Test);
    return 0;
  }
  // Each kernel is seen once, and would only push useful ones out of the cache.
  setenv("WEFT_CACHE_SIZE", "0", /*replace=*/0);
  setenv("WEFT_VERIFY", "1", /*replace=*/0);
  const Campaign::Options Chosen{
      {With.begin(), With.end()}, Folder.getValue(), !NoShrink, Timeout, Schedules, Statements, Shapes, Player, IsArm};
  if (Checks || Plants) {
    CheckerTrial Trial(Chosen);
    const auto Test = Plants ? &CheckerTrial::testPlanted : &CheckerTrial::testCorrect;
    for (const std::string &File : Files)
      (Trial.*Test)({readCase(File), std::filesystem::path(File).stem(), First});
    for (uint64_t I = 0; I < Count && Files.empty(); ++I)
      (Trial.*Test)(
          {generateCase(First + I, Signals::Atomic, Statements).Test, "seed-" + std::to_string(First + I), First + I});
    return Trial.summarize() ? 0 : 1;
  }
  Campaign Run(Chosen);
  for (const std::string &File : Files)
    Run.testFile(File);
  for (uint64_t I = 0; I < Count && Files.empty(); ++I)
    Run.testSeed(First + I);
  return Run.summarize() && (!NeedsAll || Run.usedEveryConstruct()) ? 0 : 1;
} catch (const std::exception &Error) {
  std::cerr << "weft-differential: " << Error.what() << '\n';
  return 2;
}
