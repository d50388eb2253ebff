// What the order of work-items can do to a place that several reach with no barrier between them.
#pragma once

#include "Arithmetic.h"

#include <unordered_map>

namespace weft::compare::bounds {

/// A pass learns what the place may hold at any moment. The next one reads that, until no pass learns more.
class Contest {
public:
  /// Before each access, with what the memory holds.
  void enter(const Value &Held, unsigned Width, bool IsFloat);

  /// What a work-item may find there.
  Value found() const;

  /// Applies an atomic operation, or Copy for a store. Returns what the memory may hold once all have had their turn.
  Value update(const Arithmetic &Compute, const Step &Operation, const Value &Held, const Value &Operand,
               bool IsCertain);

  /// Ends a pass, and returns whether it learnt nothing. If Hurry is set, a place that still grows may hold anything.
  bool settle(bool Hurry);

private:
  Value addFloat(const Arithmetic &Compute, const Step &Operation, const Value &Term, bool IsCertain);

  std::optional<Value> Earlier, Seen;
  unsigned Width = 0;
  bool IsFloat = false;
  bool HasSeveralWidths = false;
  std::optional<Op> Operator; ///< Copy once there are several, or one whose order matters.

  Value Sum;
  uint64_t Terms = 0;
  double Bias = 0;
};

using Contests = std::unordered_map<uint64_t, Contest>;

} // namespace weft::compare::bounds
