// The steps that need nothing but their operands. Each gives a set that holds every possible result.
#pragma once

#include "Value.h"

namespace weft::compare::bounds {

Value computeIntegers(const Step &Next, const Value &A, const Value &B);

/// For the Relations that may hold, and those that are asked about.
inline Value truthOf(unsigned Possible, unsigned Asked, Causes Why) {
  const bool MayHold = (Possible & Asked) != 0, MayFail = (Possible & ~Asked) != 0;
  return MayHold && MayFail ? anything(1, Why) : exactly(MayHold ? 1 : 0);
}

/// A function of the math library, on ranges.
struct MathFunction {
  enum class Shape : uint8_t {
    Monotonic, ///< Between -1, 0 and 1, in each argument.
    Wave,      ///< With an extreme at Phase, and again after each Period.
    Tangent,   ///< With a pole after each Period.
    Power,
    Gamma,
    Sawtooth,
  };

  std::string_view Name;
  double (*Narrow)(double, double);
  long double (*Wide)(long double, long double);
  Shape Is = Shape::Monotonic;
  double Period = 0;
  double Phase = 0;

  /// Null if there is none.
  static const MathFunction *find(std::string_view Name);

  Range over(const Range &X, const Range &Y, unsigned Width) const;
};

/// The numbers of a range at which an operation can take its extremes.
class Samples {
public:
  explicit Samples(const Range &Of) {
    if (Of.hasNumbers())
      add(Of.Low);
    if (Of.hasNumbers() && std::bit_cast<uint64_t>(Of.Low) != std::bit_cast<uint64_t>(Of.High)) {
      add(Of.High);
      if (Of.Low <= 0 && Of.High >= 0) {
        add(-0.0);
        add(0.0);
      }
    }
    if (Of.MayBeNan)
      add(NAN);
  }

  void add(double X) { Points[Count++] = X; }
  const double *begin() const { return Points; }
  const double *end() const { return Points + Count; }

private:
  double Points[8];
  unsigned Count = 0;
};

class Arithmetic {
public:
  Arithmetic(const Kernel &Code, const Freedoms &Allowed);

  Value compute(const Step &Next, const Value &A, const Value &B, const Value &C) const {
    if (Next.Code > Op::Advance || Next.has(IsFloat))
      return computeOthers(Next, A, B, C);
    return computeIntegers(Next, A, B);
  }

  /// Also works out which lines the result's uncertainty comes from.
  Value trace(const Step &Next, const Value &A, const Value &B, const Value &C) const;

private:
  Value computeOthers(const Step &Next, const Value &A, const Value &B, const Value &C) const;
  Range read(const Value &V, unsigned Width, Causes &Why) const;
  Value finish(const Step &Next, Range Numbers, Causes Why) const;
  Value add(const Step &Next, const Value &A, const Value &B) const;
  Value multiply(const Step &Next, const Value &A, const Value &B) const;
  Value multiplyAdd(const Step &Next, const Value &A, const Value &B, const Value &C) const;
  Value widen(const Step &Next, const Value &A, const Value &Ulps, const Value &Absolute) const;
  Value compare(const Step &Next, const Value &A, const Value &B) const;

  const Freedoms &Allowed;
  std::vector<const MathFunction *> Functions; ///< For each of the kernel's names.
};

} // namespace weft::compare::bounds
