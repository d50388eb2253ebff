#include "Causes.h"

#include "Admission.h"
#include "ExactReplays.h"
#include "Judge.h"
#include "weft/capture/Options.h"

#include <algorithm>

namespace weft::compare {
namespace {

using bounds::bitOf;
using bounds::Causes;

/// For a kernel to which the size makes no difference.
constexpr uint64_t AnyLocalSize = 64;

bool isAmong(std::string_view Word, std::initializer_list<std::string_view> Words) {
  return std::ranges::count(Words, Word) != 0;
}

bool isRace(const Finding &Fault) {
  return isAmong(Fault.Check, {"races", "same-value", "atomic-scope", "async-copy"});
}

/// Whether it makes just the result of one operation undefined.
bool isOfOneResult(const Finding &Fault) {
  return isAmong(Fault.Check, {"alignment", "conversion", "division", "images", "members", "mul24", "signed-overflow"});
}

/// The bounds follow a read out of bounds, an unwritten variable, and all of the above.
bool reachesEverything(const Finding &Fault) {
  if (Fault.Check == "bounds")
    return Fault.Message.find("read of") == std::string::npos;
  return isAmong(Fault.Check, {"async-copy", "barriers", "read-only", "restrict"}) ||
         (isOfOneResult(Fault) && Fault.Position[0] == 0);
}

class Inquiry {
public:
  Inquiry(Replayer &Replays, const Differences &Found, const capture::Program &Code, Judgement &Into)
      : Replays(Replays), Found(Found), Code(Code), Into(Into), Allowed(freedomsOf(Replays.launch(), Code)) {}

  void run() {
    Known = imitate(Replays, Found, Allowed.Flushes, sourceOf(Code));
    Standings.assign(Found.count(), Known.Whole ? Standing::Explained : Standing::Open);
    std::string Failure;
    if (Known.Whole) {
      Into.Explanations = {*Known.Whole};
    } else {
      try {
        judgeEachValue();
      } catch (const bounds::NoBounds &Error) {
        Failure = std::string("its results differ, but Weft cannot work out their bounds: ") + Error.what();
        All.reset();
        check();
      }
      excuseTheRest(!Failure.empty());
      nameCauses();
    }
    Into.Outcome = has(Standing::Open)        ? Verdict::Unexplained
                   : has(Standing::Undefined) ? Verdict::Undefined
                                              : Verdict::Allowed;
    Into.Differences = Found.describe(Standings);
    if (Into.Outcome == Verdict::Unexplained && !Failure.empty())
      std::tie(Into.Outcome, Into.Remark) = std::pair(Verdict::NotReplayed, Failure);
    else if (All)
      describeBounds();
  }

private:
  bool has(Standing Wanted) const { return std::ranges::find(Standings, Wanted) != Standings.end(); }

  void check() {
    if (std::string Failure; !std::exchange(Checked, true)) {
      Into.Findings = Replays.check(Failure);
      if (Into.Findings.empty() && !Failure.empty())
        Into.Remark = "the checker could not rule out undefined behaviour: " + Failure;
    }
  }

  void findBounds(bool InAnyOrder, bool HasRaces) {
    All.reset();
    bounds::Problem Task = poseProblem(Replays, Allowed, Known.Local, Known.SubGroupSize);
    Task.InAnyOrder = InAnyOrder;
    Task.HasRaces = HasRaces;
    Into.Local = Task.Run.Local;
    All.emplace(std::move(Task), Replays.store());
  }

  /// For a value that is exact in the bounds, and yet not the reference's.
  Causes departureAt(const Disagreement &At) const {
    if (At.Vendor.isFloat() && gap(At.Vendor, At.Reference) == 0)
      return bitOf(Cause::ZeroSign);
    if (Known.OtherShape)
      return bitOf(*Known.OtherShape);
    const bool HasAtomics = std::ranges::count(All->code().Steps, bounds::Op::Atomic, &bounds::Step::Code) != 0;
    return bitOf(Known.Fusion.value_or(0) != 0 ? Cause::Contraction : HasAtomics ? Cause::AtomicOrder : Cause::Math);
  }

  template <class Filter> void admit(Filter Takes) {
    Found.scan([&](const Disagreement &At) {
      if (Standings[At.Index] != Standing::Open || !Takes(At))
        return;
      const Bound Here(*All, Found.outputs()[At.InOutput], At);
      if (!Here.admits(At.Vendor))
        return;
      Why[At.Index] = Here.Why != 0 ? Here.Why : departureAt(At);
      Standings[At.Index] = (Here.Why & bounds::Undefined) != 0  ? Standing::Undefined
                            : Here.isBeyondJudging(At.Reference) ? Standing::BeyondJudging
                                                                 : Standing::Explained;
    });
  }

  void admitPermutations() {
    for (size_t Index = 0; Index < Effects.size(); ++Index) {
      if (Effects[Index] != Reordering::Permutes)
        continue;
      const std::vector<uint64_t> Left = unmatched(*All, Found, Index);
      Found.scanAll(Index, [&](const Disagreement &At) {
        if (At.Index == Differences::NoDifference)
          return;
        Standings[At.Index] = std::ranges::binary_search(Left, At.Index) ? Standing::Open : Standing::Explained;
        Why[At.Index] = bitOf(Cause::AtomicOrder);
      });
    }
  }

  /// First as if work-items ran in order and the kernel had no fault, which gives the tightest bounds.
  void judgeEachValue() {
    Why.resize(Found.count());
    Allowed.Fusion = Known.Fusion;
    findBounds(false, false);
    admit([](const Disagreement &) { return true; });
    if (has(Standing::Open) || has(Standing::Undefined))
      check();
    if (!has(Standing::Open))
      return;
    const bool HasRaces = std::ranges::any_of(Into.Findings, isRace);
    Effects = HasRaces ? std::vector(Found.outputs().size(), Reordering::Changes) : reorder(Replays, Found);
    admitPermutations();
    for (const Finding &Fault : Into.Findings)
      if (isOfOneResult(Fault))
        Allowed.Suspects.push_back(Fault.Position);
    if (has(Standing::Open) && !Allowed.Suspects.empty()) {
      findBounds(false, false);
      admit([&](const Disagreement &At) { return Effects[At.InOutput] != Reordering::Permutes; });
    }
    bool NeedsAnyOrder = false;
    Found.scan([&](const Disagreement &At) {
      NeedsAnyOrder |= Standings[At.Index] == Standing::Open && Effects[At.InOutput] == Reordering::Changes;
    });
    if (NeedsAnyOrder) {
      findBounds(true, HasRaces);
      admit([&](const Disagreement &At) { return Effects[At.InOutput] == Reordering::Changes; });
    }
  }

  void excuseTheRest(bool HasNoBounds) {
    const bool ReachesAll =
        HasNoBounds ? !Into.Findings.empty() : std::ranges::any_of(Into.Findings, reachesEverything);
    for (size_t Index = 0; Index < Standings.size(); ++Index) {
      Standing &Now = Standings[Index];
      if (Now == Standing::Open && ReachesAll)
        Now = Standing::Undefined;
      else if ((Now == Standing::Open && Known.ShapeMoves[Index]) ||
               (Now == Standing::Undefined && Into.Findings.empty()))
        Now = Standing::BeyondJudging;
    }
  }

  std::vector<std::string> functionsWith(Cause Reason) const {
    std::set<std::string> Names;
    for (const bounds::Step &Next : All->code().Steps)
      if (Next.Code == bounds::Op::Widen && static_cast<Cause>(Next.From) == Reason)
        Names.insert(All->code().Names[Next.Extra]);
    Names.erase("");
    return {Names.begin(), Names.end()};
  }

  void nameCauses() {
    std::map<Causes, uint64_t> Counts;
    for (size_t Index = 0; All && Index < Standings.size(); ++Index) {
      // Beside another cause, the rounding of a product is not worth naming.
      const Causes Others = Why[Index] & ~bitOf(Cause::Contraction);
      if (Standings[Index] == Standing::Explained)
        ++Counts[Others != 0 ? Others : Why[Index]];
    }
    for (const auto &[Set, Count] : Counts) {
      Explanation &Next = Into.Explanations.emplace_back(Explanation{.Values = Count});
      for (Causes Rest = Set; Rest != 0; Rest &= Rest - 1)
        Next.Causes.push_back(static_cast<Cause>(std::countr_zero(Rest)));
      if (Next.Causes.size() == 1)
        Next.Functions = functionsWith(Next.Causes[0]);
    }
    std::ranges::sort(Into.Explanations, std::greater(), &Explanation::Values);
  }

  Account accountOf(const Disagreement &At, const std::optional<bounds::Witness> &Stored) const {
    const Bound Here(*All, Found.outputs()[At.InOutput], At);
    Account Made;
    if (Effects[At.InOutput] != Reordering::Permutes)
      Made = {Here.HasNumbers ? Here.Low.text() : "nan", Here.HasNumbers ? Here.High.text() : "nan", Here.MayBeNan};
    if (!Stored)
      return Made;
    Made.Store = All->code().Lines[Stored->Line];
    Made.Group = All->shape().groupAt(Stored->Group);
    for (size_t Rank = 0; Rank < bounds::Trail::Length; ++Rank)
      if (Stored->Blame.Lines[Rank] != 0 && Stored->Blame.Percents[Rank] != 0)
        Made.Contributions.push_back({All->code().Lines[Stored->Blame.Lines[Rank]], Stored->Blame.Percents[Rank]});
    return Made;
  }

  void describeBounds() {
    struct Summary {
      std::vector<uint64_t> Radii;
      std::optional<Disagreement> FirstOpen;
    };
    std::map<size_t, Summary> ByOutput;
    std::vector<bounds::Spot> Spots;
    Found.scan([&](const Disagreement &At) {
      Summary &Sum = ByOutput[At.InOutput];
      Sum.Radii.push_back(Bound(*All, Found.outputs()[At.InOutput], At).radius());
      if (Standings[At.Index] == Standing::Open && !Sum.FirstOpen) {
        Sum.FirstOpen = At;
        Spots.push_back({Found.outputs()[At.InOutput].Region, At.Offset});
      }
    });
    std::vector<std::optional<bounds::Witness>> Stores;
    try {
      Stores = All->trace(Spots);
    } catch (const bounds::NoBounds &Error) {
      Into.Remark = std::string("Weft could not find the lines: ") + Error.what();
    }
    auto Next = Into.Differences.begin();
    auto Stored = Stores.begin();
    for (auto &[Index, Sum] : ByOutput) {
      Difference &Part = *Next++;
      std::ranges::nth_element(Sum.Radii, Sum.Radii.begin() + Sum.Radii.size() / 2);
      Part.MedianBound = Sum.Radii[Sum.Radii.size() / 2];
      if (Sum.FirstOpen && Stored != Stores.end())
        Part.Story = accountOf(*Sum.FirstOpen, *Stored++);
    }
  }

  Replayer &Replays;
  const Differences &Found;
  const capture::Program &Code;
  Judgement &Into;
  abi::scalar::Freedoms Allowed;
  Imitation Known;
  std::optional<bounds::Bounds> All; ///< The latest, which are the widest.
  std::vector<Standing> Standings;   ///< For each difference,
  std::vector<Causes> Why;           ///< as is this.
  std::vector<Reordering> Effects;   ///< For each output.
  bool Checked = false;
};

} // namespace

abi::scalar::Freedoms freedomsOf(const capture::Launch &Run, const capture::Program &Code) {
  abi::scalar::Freedoms Allowed{.Flushes = !Run.Target.HasDenormals, .RoundsDivision = true};
  for (const capture::Unit &Part : Code.Units) {
    const std::vector<std::string> Options = capture::splitOptions(Part.Options + ' ' + Code.LinkOptions);
    const auto Has = [&](const char *Option) { return std::ranges::count(Options, Option) != 0; };
    Allowed.Relaxed |= Has("-cl-fast-relaxed-math") || Has("-cl-unsafe-math-optimizations");
    Allowed.Finite |= Has("-cl-fast-relaxed-math") || Has("-cl-finite-math-only");
    Allowed.Flushes |= Allowed.Relaxed || Has("-cl-denorms-are-zero");
    Allowed.RoundsDivision &= Has("-cl-fp32-correctly-rounded-divide-sqrt");
  }
  return Allowed;
}

bounds::Problem poseProblem(Replayer &Replays, const abi::scalar::Freedoms &Allowed, const capture::Extent &Local,
                            uint32_t SubGroupSize) {
  bounds::Problem Task{.Code = Replays.steps(Allowed),
                       .Allowed = Allowed,
                       .Run = Replays.launch(),
                       .Seconds = Replays.options().Seconds};
  if (Task.Code.Steps.empty())
    throw bounds::NoBounds(Task.Code.Log);
  const abi::KernelDescription &Signature = Task.Code.Signature;
  Task.Run.Local = Local[0] != 0 ? Local : localSizeUpTo(Task.Run, AnyLocalSize);
  if (Signature.RequiredLocalSize[0] != 0)
    std::ranges::copy(Signature.RequiredLocalSize, Task.Run.Local.begin());
  Task.Run.SubGroupSize = Signature.RequiredSubGroupSize != 0 ? Signature.RequiredSubGroupSize
                          : SubGroupSize != 0                 ? SubGroupSize
                                                              : abi::DefaultSubGroupSize;
  return Task;
}

void findCauses(Replayer &Replays, const Differences &Found, const capture::Program &Code, Judgement &Into) {
  if (Found.count() != 0)
    Inquiry(Replays, Found, Code, Into).run();
}

} // namespace weft::compare
