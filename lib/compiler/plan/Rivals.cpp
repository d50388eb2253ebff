// Rivals that do without something which the chosen schedule has applied.
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/plan/Plan.h"

using weft::abi::Schedule;

namespace weft::compiler {

void offerWithout(std::optional<uint32_t> Schedule::*Choice, Plan &Result, const Job &Work) {
  if (Work.Wanted.*Choice)
    return;
  Candidate Other = Result.Chosen;
  Other.Choices.*Choice = 0;
  Result.Others.insert(Result.Others.begin() + std::min<size_t>(Result.Rivals++, 1), Other);
}

void offerWithoutRestructurings(Plan &Result, const Job &Work) {
  constexpr size_t Soon = 2;
  Schedule &Chosen = Result.Chosen.Choices;
  if (Work.Wanted.RegisterRows == 1)
    Chosen.RegisterRows = 1;
  if (Work.Wanted.Refill == 0)
    Chosen.Refill = 0;
  const Schedule Planned = Chosen;
  const auto Offer = [&](std::optional<uint32_t> Schedule::*Choice, uint32_t Off, Schedule Rival, size_t Place) {
    Chosen.*Choice = Work.Wanted.*Choice == Off ? Off : Work.Applied.*Choice;
    if (!(Work.Applied.*Choice) || Work.Wanted.*Choice)
      return;
    Rival.*Choice = Off;
    Result.Others.insert(Result.Others.begin() + std::min(Result.Rivals++, Place), {Rival, Result.Chosen.Cycles});
  };
  // These came before the plan, which is made anew without them.
  for (const auto Choice :
       {&Schedule::Partitions, &Schedule::SplitsIds, &Schedule::PrivateSums, &Schedule::UnrollsLevels})
    Offer(Choice, 0, {}, Soon);
  Offer(&Schedule::WalkRounds, 1, Planned, Soon);
  for (const auto Choice : {&Schedule::Packs, &Schedule::Bundles, &Schedule::NarrowsLanes, &Schedule::Repeats})
    Offer(Choice, 0, Planned, SIZE_MAX);
  Offer(&Schedule::FixesContents, 0, {}, SIZE_MAX);
}

} // namespace weft::compiler
