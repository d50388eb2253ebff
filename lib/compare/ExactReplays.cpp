#include "ExactReplays.h"

#include <algorithm>

namespace weft::compare {
namespace {

/// A vendor that agrees with a way of fusing on this many values for each one left over is known to fuse that way.
constexpr uint64_t ProofOfFusion = 10'000;

/// In ULPs. Rounding seldom goes so far, and another size of group nearly always does.
constexpr uint64_t Far = 1 << 12;

struct Variation {
  const char *Text;
  std::vector<Cause> Causes;
};

/// The first three are the ways of fusing.
const std::vector<Variation> &variations() {
  using enum Cause;
  static const std::vector<Variation> All = {{"contract=1", {Contraction}},
                                             {"contract=2", {Contraction}},
                                             {"contract=3", {Contraction}},
                                             {"flush=1", {Denormals}},
                                             {"filter=3", {Filtering}},
                                             {"sum=1", {SumOrder}},
                                             {"sum=2", {SumOrder}},
                                             {"contract=1,flush=1", {Contraction, Denormals}},
                                             {"contract=2,flush=1", {Contraction, Denormals}},
                                             {"contract=1,sum=1", {Contraction, SumOrder}},
                                             {"contract=1,sum=2", {Contraction, SumOrder}},
                                             {"contract=2,sum=1", {Contraction, SumOrder}},
                                             {"contract=2,sum=2", {Contraction, SumOrder}}};
  return All;
}

/// Of a replay's values.
struct Tally {
  uint64_t Changed = 0; ///< From the reference.
  uint64_t Wrong = 0;   ///< Not the vendor's,
  uint64_t Missed = 0;  ///< and not the reference's either;
  uint64_t Distant = 0; ///< or far from the vendor's.
};

class Imitator {
public:
  Imitator(Replayer &Replays, const Differences &Found) : Replays(Replays), Found(Found), Run(Replays.launch()) {}

  Imitation run(bool MayFlush, const std::string &Source) {
    Made = {.Local = Run.Local, .SubGroupSize = Replays.hasVendorsSubGroups() ? Run.SubGroupSize : 0};
    // What gave the last launch's results only needs trying first if it has one cause, as fewer could do otherwise.
    for (const Variation &Next : variations())
      if (Next.Text == Replays.memo().ExactVariation && Next.Causes.size() == 1 && Replays.vary(Next.Text) &&
          isVendors())
        return {Explanation{Next.Causes, Found.count(), Replays.fullVariation(Next.Text)}};
    tryVariations(MayFlush, Source.find("FP_CONTRACT OFF") != std::string::npos);
    if (!Made.Whole)
      tryShapes();
    return std::move(Made);
  }

private:
  bool isVendors() const { return std::ranges::equal(Run.Regions, Replays.results(), {}, &capture::Region::After); }

  Tally tally(std::optional<Cause> Shape = {}) {
    Tally Sum;
    for (size_t Index = 0; Index < Found.outputs().size(); ++Index) {
      Found.scanAll(Index, [&](const Disagreement &At) {
        const bool Changed = distance(At.Replayed, At.Reference) != 0,
                   Wrong = !Found.isTolerated(At.Vendor, At.Replayed);
        Sum.Changed += Changed ? 1 : 0;
        Sum.Wrong += Wrong ? 1 : 0;
        Sum.Missed += Wrong && At.Index != Differences::NoDifference ? 1 : 0;
        Sum.Distant += Wrong && (!At.Vendor.isFloat() || distance(At.Vendor, At.Replayed) > Far) ? 1 : 0;
        if (Shape && Changed && At.Index != Differences::NoDifference)
          Made.ShapeMoves[At.Index] = Shape;
      });
    }
    return Sum;
  }

  void tryVariations(bool MayFlush, bool HasPragma) {
    std::vector<Cause> Matter;
    std::optional<Explanation> Enough; // Gives each difference, but changes other values too.
    uint64_t FewestWrong = Found.count(), Evidence = UINT64_MAX, Way = 0;
    for (size_t Index = 0; Index < variations().size(); ++Index) {
      const auto &[Text, Causes] = variations()[Index];
      const auto Matters = [&](Cause Reason) { return std::ranges::count(Matter, Reason) != 0; };
      // Only the first way of fusing obeys the pragma. If it finds nothing to fuse, nothing may be fused.
      if (Index == 1 && HasPragma && !Matters(Cause::Contraction))
        Made.Fusion = 0;
      if ((Causes.size() > 1 && !std::ranges::all_of(Causes, Matters)) ||
          (Causes[0] == Cause::Denormals && !MayFlush) || (Causes[0] == Cause::Contraction && Made.Fusion) ||
          !Replays.vary(Text) || !Found.replayDiffers())
        continue;
      Matter.push_back(Causes[0]);
      const Tally Sum = isVendors() ? Tally() : tally();
      if (Sum.Missed == 0 && (Sum.Wrong == 0 || !Enough))
        Enough = {Causes, Found.count(), Replays.fullVariation(Text)};
      if (Sum.Wrong == 0) {
        Replays.memo().ExactVariation = Text;
        Made.Whole = Enough;
        return;
      }
      if (Causes == std::vector{Cause::Contraction} && Sum.Wrong < FewestWrong)
        std::tie(FewestWrong, Evidence, Way) = std::tuple(Sum.Wrong, Sum.Changed, Index + 1);
      else if (Causes == std::vector{Cause::Contraction} && Way == 0)
        Evidence = std::min(Evidence, Sum.Changed);
    }
    if (Evidence != UINT64_MAX && Evidence >= FewestWrong * ProofOfFusion)
      Made.Fusion = Way;
    else
      Made.Whole = Enough;
  }

  /// The sizes of groups and sub-groups, where the vendor's are not known or not among Weft's.
  void tryShapes() {
    Made.ShapeMoves.resize(Found.count());
    uint64_t Nearest = 0;
    Found.scan([&](const Disagreement &At) {
      Nearest += !At.Vendor.isFloat() || distance(At.Vendor, At.Reference) > Far ? 1 : 0;
    });
    const auto TryEach = [&](Cause Reason, std::initializer_list<uint32_t> Sizes) {
      const bool OfGroups = Reason == Cause::LocalSize;
      bool Matters = false;
      for (const uint32_t *Size = Sizes.begin();
           Size != Sizes.end() && !Made.Whole && (Size - Sizes.begin() < 2 || Matters); ++Size) {
        const capture::Extent Local =
            OfGroups ? localSizeUpTo(Run, std::min<uint64_t>(*Size, Run.Target.MaxGroupSize)) : Run.Local;
        const std::string Text = OfGroups ? "" : "sub-group=" + std::to_string(*Size);
        if (!Replays.vary(Text, Local) || (!Found.replayDiffers() && !Matters))
          continue;
        Matters = true;
        const Tally Sum = tally(Reason);
        if (Sum.Missed == 0)
          Made.Whole = {{Reason}, Found.count(), Text};
        if (Sum.Distant > Nearest)
          continue;
        Nearest = Sum.Distant;
        Made.OtherShape = Reason;
        if (OfGroups)
          Made.Local = Local;
        else
          Made.SubGroupSize = *Size;
      }
    };
    if (Run.Local[0] == 0)
      TryEach(Cause::LocalSize, {4096, 2, 1024, 512, 256, 128, 64, 32, 16, 8, 4, 1, 2048});
    if (!Replays.hasVendorsSubGroups())
      TryEach(Cause::SubGroupSize, {64, 4, 32, 16, 8, 2, 1});
  }

  Replayer &Replays;
  const Differences &Found;
  const capture::Launch &Run;
  Imitation Made;
};

} // namespace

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

Imitation imitate(Replayer &Replays, const Differences &Found, bool MayFlush, const std::string &Source) {
  return Imitator(Replays, Found).run(MayFlush, Source);
}

} // namespace weft::compare
