#include "weft/compiler/reference/Accuracy.h"

#include "weft/compiler/reference/Values.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/IR/Type.h>

using namespace llvm;

namespace weft::compiler {
namespace {

struct MathFunction {
  std::string_view Names; ///< Each has a space on both sides.
  double Ulps;
  Accuracy Relaxed; ///< For float under -cl-unsafe-math-optimizations, if it is wider.
};

/// The bound of the half_ functions. It also stands in where the specification sets none.
constexpr double LowAccuracy = 8192;
constexpr Accuracy LowAccuracyNearZero{LowAccuracy, 0, 0x1p-11};

/// From "Relative Error as ULPs" in the specification of OpenCL C, rounded up.
constexpr MathFunction MathFunctions[] = {{" fdim fma fmod ldexp mad remainder remquo sqrt ", 0},
                                          {" cbrt log1p rsqrt ", 2},
                                          {" exp exp2 exp10 ", 3, {3, 2}},
                                          {" expm1 length ", 3},
                                          {" log log2 log10 ", 3, {3, 0, 0x1p-21}},
                                          {" cos cospi sin sincos sinpi ", 4, {0, 0, 0x1p-11}},
                                          {" acos acosh asin asinh cosh sinh ", 4, {LowAccuracy / 2}},
                                          {" hypot ", 4},
                                          {" acospi asinpi atan atanh atanpi ", 5, {LowAccuracy / 2}},
                                          {" tan tanh ", 5, LowAccuracyNearZero},
                                          {" atan2 atan2pi tanpi ", 6, {LowAccuracy}},
                                          {" normalize ", 6},
                                          {" distance ", 11},
                                          {" erf erfc lgamma lgamma_r tgamma ", 16},
                                          {" pow pown powr rootn ", 16, {LowAccuracy}},
                                          {" fast_distance fast_length fast_normalize ", LowAccuracy}};

const MathFunction *findFunction(StringRef Name) {
  const std::string Word = (" " + Name + " ").str();
  const auto *Found = find_if(MathFunctions, [&](const MathFunction &F) { return StringRef(F.Names).contains(Word); });
  return Found == std::end(MathFunctions) ? nullptr : Found;
}

} // namespace

bool isMathFunction(StringRef Name) {
  Name.consume_front("reference_");
  return isReduced(Name) || findFunction(Name);
}

std::optional<Accuracy> accuracyOf(StringRef Name, const Type &Scalar, bool Relaxed) {
  if (isReduced(Name)) {
    const bool CrossesZero = is_contained({"cos", "log", "log10", "log2", "sin", "tan"}, Name.split('_').second);
    return CrossesZero && Name.starts_with("native_") ? LowAccuracyNearZero : Accuracy{LowAccuracy};
  }
  const MathFunction *Known = findFunction(Name);
  if (!Known)
    return std::nullopt;
  Accuracy Allowed = Scalar.isFloatTy() && Relaxed ? Known->Relaxed : Accuracy();
  Allowed.Ulps = std::max(Allowed.Ulps, Known->Ulps);
  if (Scalar.isHalfTy())
    Allowed.Ulps = std::min(Allowed.Ulps, Allowed.Ulps < 16 ? 2.0 : 4.0);
  return Allowed;
}

} // namespace weft::compiler
