// What the reports have in common.
#pragma once

#include "weft/compare/Reports.h"

namespace weft::compare {

bool wasCompared(const Judgement &Launch);
bool fails(Verdict Outcome, bool Strict);

/// Such as "FMA contraction; the allowed error of exp, log".
std::string causesOf(const Judgement &Launch);

std::string largestDifference(const Difference &Found);

/// A line for each argument that differs, for each cause, and for the remark.
std::vector<std::string> particulars(const Judgement &Launch);

/// The folder, its devices and the number of launches.
std::string introduction(const Comparison &Side);

/// How many launches got each verdict.
std::string tally(const Comparison &Side);

std::string conclusion(std::span<const Comparison> Sides, bool Strict);

/// The nth launch of a kernel in each capture. One may be null.
struct Pair {
  const Judgement *First = nullptr;
  const Judgement *Second = nullptr;

  const Judgement &either() const { return First ? *First : *Second; }
  Wording relation() const;
};

/// In the order of the first capture. With one capture, no pair has a second.
std::vector<Pair> pairsOf(std::span<const Comparison> Sides);

/// The first input that makes two captures end differently, though no launch before it had departed.
struct Divergence {
  Pair At;
  Input Culprit;
};

std::optional<Divergence> divergenceOf(std::span<const Comparison> Sides);
std::string describe(const Divergence &Found);
Wording wordingOf(const std::optional<capture::History> &Origin);

} // namespace weft::compare
