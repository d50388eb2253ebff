#include "Causes.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <span>

namespace weft::compare {
namespace {

/// A replay explains a value that it moved at least 1/Reach as far as the vendor did. With 0, only one that it hits.
using Reach = double;
constexpr Reach Exact = 0;
constexpr Reach Bound = 1;  ///< The replay makes the largest error that is allowed.
constexpr Reach Sample = 4; ///< The replay is one draw of the same chance as the vendor's result.
constexpr Reach Mixture = 2;

/// A freedom that replays can only sample: Item=1, Item=2 and so on.
struct Freedom {
  Cause Reason;
  const char *Item;
  Reach Within;
  unsigned Settings;
};

constexpr unsigned Seeds = 14, FirstSeeds = 4;

/// Those that touch the fewest kernels come first, since the first that suffices is named.
constexpr Freedom Freedoms[] = {
    {Cause::AtomicOrder, "order", Sample, Seeds}, {Cause::SumOrder, "sum", Sample, Seeds},
    {Cause::Filtering, "filter", Mixture, 2},     {Cause::Math, "math", Bound, Seeds},
    {Cause::Native, "native", Bound, Seeds},      {Cause::Contraction, "round", Sample, Seeds},
    {Cause::Division, "divide", Bound, Seeds},
};

/// A vendor that agrees with a way of fusing on this many values for each one left over is known to fuse that way.
constexpr uint64_t ProofOfFusion = 10'000;

/// Values are explained by their size alone only beside many more that replays explained.
constexpr uint64_t ExplainedForEachStraggler = 4, ExplainedToStopEarly = 1000, FewestMoves = 1000;

constexpr const char *MathFunctions[] = {
    "acos",   "acosh", "acospi", "asin",  "asinh", "asinpi", "atan",   "atan2",  "atanh",    "atanpi",   "atan2pi",
    "cbrt",   "cos",   "cosh",   "cospi", "erf",   "erfc",   "exp",    "exp2",   "exp10",    "expm1",    "hypot",
    "lgamma", "log",   "log2",   "log10", "log1p", "pow",    "pown",   "powr",   "rootn",    "rsqrt",    "sin",
    "sincos", "sinh",  "sinpi",  "tan",   "tanh",  "tanpi",  "tgamma", "length", "distance", "normalize"};

bool isCovered(const Disagreement &At, Reach Within, bool AnyMove) {
  const uint64_t Moved = distance(At.Replayed, At.Reference);
  if (Moved == 0 || Within == Exact)
    return distance(At.Replayed, At.Vendor) == 0;
  // An integer that jumps has met a branch or a count, and then no size can be expected of the jump.
  if (!At.Vendor.isFloat())
    return AnyMove || Moved > 1 || gap(At.Vendor, At.Reference) <= Within;
  // The reference's own functions may be 1 ULP off.
  if (Within == Bound && Moved != NanDistance && distance(At.Vendor, At.Reference) <= Moved + 1)
    return true;
  return gap(At.Vendor, At.Reference) <= Within * gap(At.Replayed, At.Reference);
}

bool calls(const std::string &Source, const std::string &Function) {
  for (size_t At = 0; (At = Source.find(Function, At)) != std::string::npos; ++At) {
    const size_t Next = Source.find_first_not_of(' ', At + Function.size());
    if (Next != std::string::npos && Source[Next] == '(' &&
        (At == 0 || (std::isalnum(static_cast<unsigned char>(Source[At - 1])) == 0 && Source[At - 1] != '_')))
      return true;
  }
  return false;
}

/// The largest local size of at most Limit work-items that divides the range, widest in the first dimension.
capture::Extent localSizeUpTo(const capture::Launch &Run, uint64_t Limit) {
  capture::Extent Local{};
  for (uint32_t Dimension = 0; Dimension < Run.Dimensions; ++Dimension) {
    uint64_t &Size = Local[Dimension] = std::max<uint64_t>(1, std::min(Limit, Run.Global[Dimension]));
    while (Run.Global[Dimension] % Size != 0)
      --Size;
    Limit /= Size;
  }
  return Local;
}

/// How far the inexact replays moved the floats of one output.
class MoveSizes {
public:
  void add(const Disagreement &At) {
    ++Count;
    ++Distances[bucketOf(distance(At.Replayed, At.Reference))];
    ++Gaps[exponentOf(gap(At.Replayed, At.Reference))];
  }

  /// Terms that cancel leave an error of many ULPs, which is still small beside the other values' errors.
  bool areAsLargeAs(const Disagreement &At) const {
    const size_t Bucket = bucketOf(distance(At.Vendor, At.Reference));
    return Count >= FewestMoves &&
           (Bucket <= percentile(Distances, 99) ||
            (Bucket <= percentile(Distances, 100) && exponentOf(gap(At.Vendor, At.Reference)) <= percentile(Gaps, 90)));
  }

private:
  static constexpr int WidestExponent = 1100;

  static size_t exponentOf(double Gap) {
    return std::clamp(std::ilogb(Gap), -WidestExponent, WidestExponent) + WidestExponent;
  }

  size_t percentile(std::span<const uint64_t> Histogram, uint64_t Percent) const {
    size_t Bucket = 0;
    for (uint64_t Seen = Histogram[0]; Seen * 100 < Count * Percent;)
      Seen += Histogram[++Bucket];
    return Bucket;
  }

  uint64_t Count = 0;
  std::array<uint64_t, 65> Distances{};
  std::array<uint64_t, 2 * WidestExponent + 1> Gaps{};
};

/// What the replays of one cause, or of several together, have explained.
struct Suspect {
  std::vector<Cause> Causes;
  std::vector<bool> Covers;
  std::map<size_t, MoveSizes> Moves; ///< By output.
  bool ChangesResults = false;
  bool IsLastResort = false;
  uint64_t BySizeOnly = 0;
  uint64_t MostHits = 0; ///< Of one exact replay,
  std::string Hitter;    ///< and its variation.
};

class Inquiry {
public:
  Inquiry(Replayer &Replays, const Differences &Found, Judgement &Into) : Replays(Replays), Found(Found), Into(Into) {
    Found.scan([&](const Disagreement &) { ++Open; });
    Explained.resize(Open);
  }

  void run(const std::string &Source) {
    if (Open == 0)
      return;
    explainWithoutReplay();
    tryExactVariations(Source);
    // A race also makes results depend on the order, and must not pass for the order of atomics or of a sum.
    const auto Reorders = [&](const char *Order) { return Replays.vary(Order) && Found.replayDiffers(); };
    if (!((Open != 0 || matters(Cause::SumOrder)) && (Reorders("order=1") || Reorders("order=2")) && isUndefined())) {
      sample(1, FirstSeeds);
      explainBySize(ExplainedToStopEarly);
      tryOtherShapes();
      sample(FirstSeeds + 1, Seeds);
      explainBySize(ExplainedForEachStraggler);
      if (Open != 0 || matters(Cause::AtomicOrder))
        isUndefined();
    }
    if (!Into.Findings.empty())
      Explained.clear();
    else
      nameCauses(Source);
    Into.Outcome = !Into.Findings.empty() ? Verdict::Undefined : Open != 0 ? Verdict::Unexplained : Verdict::Allowed;
    Into.Differences = Found.describe(Explained);
  }

private:
  Suspect &suspect(const std::vector<Cause> &Causes, bool IsLastResort = false) {
    for (Suspect &Known : Suspects)
      if (Known.Causes == Causes && Known.IsLastResort == IsLastResort)
        return Known;
    return Suspects.emplace_back(Suspect{Causes, std::vector<bool>(Explained.size()), {}, false, IsLastResort});
  }

  bool matters(Cause Reason) const {
    return std::ranges::any_of(
        Suspects, [&](const Suspect &Known) { return Known.ChangesResults && Known.Causes == std::vector{Reason}; });
  }

  void cover(Suspect &By, const Disagreement &At) {
    By.Covers[At.Index] = true;
    Open -= Explained[At.Index] ? 0 : 1;
    Explained[At.Index] = true;
  }

  bool isUndefined() {
    if (std::string Failure; !std::exchange(Checked, true)) {
      Into.Findings = Replays.check(Failure);
      if (Into.Findings.empty() && !Failure.empty())
        Into.Remark = "the checker could not rule out undefined behaviour: " + Failure;
    }
    return !Into.Findings.empty();
  }

  void explainWithoutReplay() {
    Found.scan([&](const Disagreement &At) {
      if (distance(At.Vendor, At.Reference) != 1)
        return;
      if (At.Vendor.isFloat() && gap(At.Vendor, At.Reference) == 0)
        cover(suspect({Cause::ZeroSign}), At);
      else if (Found.outputs()[At.InOutput].IsRounded)
        cover(suspect({Cause::PixelRounding}), At);
    });
  }

  /// Returns whether the replay changed a result.
  bool attempt(const std::vector<Cause> &Causes, const std::string &Variation, Reach Within,
               std::optional<capture::Extent> Local = {}) {
    if (Open == 0 || !Replays.vary(Variation, Local) || !Found.replayDiffers())
      return false;
    Suspect &By = suspect(Causes, Causes.size() > 1 && Within != Exact);
    By.ChangesResults = true;
    const bool Reorders = Causes[0] == Cause::AtomicOrder || Causes[0] >= Cause::LocalSize;
    std::vector<Differences::Permuted> Permuted(Found.outputs().size());
    if (Causes == std::vector{Cause::AtomicOrder})
      std::ranges::transform(Found.outputs(), Permuted.begin(),
                             [&](const Output &Of) { return Found.findPermutations(Of); });
    uint64_t Hits = 0;
    Found.scan([&](const Disagreement &At) {
      // If the order only moves values around, the vendor must have the same ones.
      const auto [Theirs, Ours] = Permuted[At.InOutput];
      if (Ours ? Theirs : isCovered(At, Within, Reorders))
        cover(By, At);
      Hits += distance(At.Replayed, At.Vendor) == 0 ? 1 : 0;
      const uint64_t Moved = distance(At.Replayed, At.Reference);
      if (Within != Exact && !Ours && Moved != 0 && At.Vendor.isFloat())
        By.Moves[At.InOutput].add(At);
    });
    if (Hits > By.MostHits && !Local) {
      By.MostHits = Hits;
      By.Hitter = Replays.fullVariation(Variation);
    }
    return true;
  }

  void tryExactVariations(const std::string &Source) {
    for (const char *Fusion : {"contract=1", "contract=2", "contract=3"}) {
      const bool Fuses = attempt({Cause::Contraction}, Fusion, Exact);
      FusionIsKnown |= Fuses && Open != 0 && Found.countChanged() >= Open * ProofOfFusion;
      // Only the first way obeys the pragma. If it finds nothing to fuse, nothing may be fused.
      if (!matters(Cause::Contraction) && Source.find("FP_CONTRACT OFF") != std::string::npos) {
        FusionIsKnown = true;
        break;
      }
    }
    attempt({Cause::Denormals}, "flush=1", Exact);
    attempt({Cause::Filtering}, "filter=3", Exact);
    for (const char *Tree : {"sum=1", "sum=2"})
      attempt({Cause::SumOrder}, Tree, Exact);
    const std::pair<Cause, std::string> Partners[] = {
        {Cause::Denormals, ",flush=1"}, {Cause::SumOrder, ",sum=1"}, {Cause::SumOrder, ",sum=2"}};
    for (const char *Fusion : {"contract=1", "contract=2"})
      for (const auto &[Reason, Item] : Partners)
        if (matters(Cause::Contraction) && matters(Reason))
          attempt({Cause::Contraction, Reason}, Fusion + Item, Exact);
  }

  void sample(unsigned First, unsigned Last) {
    std::vector<const Freedom *> Active;
    for (const Freedom &Free : Freedoms) {
      if (Free.Reason == Cause::Contraction && FusionIsKnown)
        continue;
      // A freedom that changes nothing in either direction does not touch this kernel.
      for (unsigned N = First; N <= std::min(Last, Free.Settings) && (N <= 2 || matters(Free.Reason)); ++N)
        attempt({Free.Reason}, Free.Item + ('=' + std::to_string(N)), Free.Within);
      if (matters(Free.Reason))
        Active.push_back(&Free);
    }
    const bool Flushes = matters(Cause::Denormals);
    for (unsigned N = First; N <= Last && Active.size() + (Flushes ? 1 : 0) > 1; ++N) {
      std::vector<Cause> Causes;
      std::string Variation;
      for (const Freedom *Free : Active) {
        Causes.push_back(Free->Reason);
        Variation += Free->Item + ('=' + std::to_string((N - 1) % Free->Settings + 1)) + ',';
      }
      if (Flushes)
        Causes.push_back(Cause::Denormals);
      attempt(Causes, Variation + (Flushes ? "flush=1" : "flush=0"), Mixture);
    }
  }

  /// The sizes of groups and sub-groups, where the vendor's are not known or not among Weft's.
  void tryOtherShapes() {
    const capture::Launch &Run = Replays.launch();
    const auto TryEach = [&](Cause Reason, std::initializer_list<uint64_t> Sizes, auto Try) {
      for (const uint64_t *Size = Sizes.begin(); Size != Sizes.end() && (Size - Sizes.begin() < 2 || matters(Reason));)
        Try(*Size++);
    };
    if (Run.Local[0] == 0)
      TryEach(Cause::LocalSize, {4096, 2, 1024, 512, 256, 128, 64, 32, 16, 8, 4, 1, 2048}, [&](uint64_t Limit) {
        attempt({Cause::LocalSize}, "", Sample, localSizeUpTo(Run, std::min(Limit, Run.Target.MaxGroupSize)));
      });
    if (!Replays.hasVendorsSubGroups())
      TryEach(Cause::SubGroupSize, {64, 4, 32, 8, 2, 1},
              [&](uint64_t Size) { attempt({Cause::SubGroupSize}, "sub-group=" + std::to_string(Size), Sample); });
  }

  /// Among millions of values, a few are moved by no replay, by chance.
  void explainBySize(uint64_t ExplainedForEach) {
    if (Open == 0 || Open * ExplainedForEach > Explained.size() - Open)
      return;
    Found.scan([&](const Disagreement &At) {
      for (Suspect &By : Suspects) {
        if (Explained[At.Index] || !At.Vendor.isFloat())
          return;
        if (const auto Sizes = By.Moves.find(At.InOutput); Sizes != By.Moves.end() && Sizes->second.areAsLargeAs(At)) {
          cover(By, At);
          ++By.BySizeOnly;
        }
      }
    });
  }

  std::vector<std::string> functionsThatMatter(Cause Reason, const std::string &Source) {
    std::vector<std::string> Names;
    const auto Try = [&](const std::string &Name, const std::string &Item) {
      if (calls(Source, Name) && Replays.vary(Item + "=1,only=" + Name) && Found.replayDiffers())
        Names.push_back(Name);
    };
    for (const std::string Name : MathFunctions) {
      if (Reason == Cause::Math)
        Try(Name, "math");
      for (const char *Prefix : {"native_", "half_"})
        if (Reason == Cause::Native)
          Try(Prefix + Name, "native");
    }
    return Names;
  }

  /// Names as few as it takes: again and again the one that covers most of what is left.
  void nameCauses(const std::string &Source) {
    std::vector<bool> Named(Explained.size());
    while (true) {
      const Suspect *Best = nullptr;
      std::pair<bool, uint64_t> Most{false, 0};
      for (const Suspect &By : Suspects) {
        uint64_t Count = 0;
        for (size_t Index = 0; Index < Named.size(); ++Index)
          Count += By.Covers[Index] && !Named[Index] ? 1 : 0;
        if (const std::pair Rank(!By.IsLastResort, Count); Count != 0 && Rank > Most) {
          Most = Rank;
          Best = &By;
        }
      }
      if (!Best)
        return;
      for (size_t Index = 0; Index < Named.size(); ++Index)
        Named[Index] = Named[Index] || Best->Covers[Index];
      const bool IsExact = Into.Explanations.empty() && Best->MostHits == Most.second;
      Into.Explanations.push_back(
          {Best->Causes, Most.second, std::min(Best->BySizeOnly, Most.second), IsExact ? Best->Hitter : "",
           Best->Causes.size() == 1 ? functionsThatMatter(Best->Causes[0], Source) : std::vector<std::string>()});
    }
  }

  Replayer &Replays;
  const Differences &Found;
  Judgement &Into;
  std::vector<bool> Explained; ///< For each difference.
  uint64_t Open = 0;           ///< The number of those that are not.
  std::list<Suspect> Suspects;
  bool FusionIsKnown = false;
  bool Checked = false;
};

} // namespace

void findCauses(Replayer &Replays, const Differences &Found, const std::string &Source, Judgement &Into) {
  Inquiry(Replays, Found, Into).run(Source);
}

} // namespace weft::compare
