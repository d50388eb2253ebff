// Every math builtin against MPFR, and the results that programs expect to be exact.
#include "Evaluate.h"
#include "Functions.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <numbers>

namespace weft::test {
namespace {

bool isReference() { return std::getenv("WEFT_REFERENCE") != nullptr; }

/// The error in ULP; or, where the specification prescribes the result, zero if it is that and else infinity.
double errorOf(const Function &F, const std::vector<Column> &Arguments, size_t Row, Number Actual, Number Exact) {
  const Type &T = Arguments[0].ElementType, &Result = F.resultType(T);
  bool Special = false;
  for (const Column &Argument : Arguments)
    Special |= Argument.Values[Row] == 0 || std::isinf(Argument.Values[Row]);
  if (F.Bound == 0 || (Special && Result.round(Exact) == Exact))
    return identical(Actual, Result.round(Exact)) ? 0 : HUGE_VAL;
  // lgamma has no bound, as it cancels near its negative zeros. Below 1, this measures its absolute error.
  if (std::isinf(F.Bound) && std::abs(Exact) < 1 && !isReference())
    return static_cast<double>(std::abs(Actual - Exact) / T.unitAt(1));
  return ulpError(T, Actual, Exact);
}

void expectWithinBound(const Function &F, const std::vector<Column> &Arguments) {
  const Type &T = Arguments[0].ElementType;
  const Numbers Actual = evaluate({{F.expression()}, F.resultType(T)}, Arguments)[0];
  const Numbers Exact = F.exactValues(Arguments);
  double Largest = 0;
  size_t Worst = 0;
  for (size_t Row = 0; Row < Actual.size(); ++Row) {
    const double Error = errorOf(F, Arguments, Row, Actual[Row], Exact[Row]);
    if (!(Error <= Largest)) {
      Largest = std::isnan(Error) ? HUGE_VAL : Error;
      Worst = Row;
    }
  }
  testing::Test::RecordProperty(T.name(), std::to_string(Largest));
  constexpr double BoundOfLgamma = 16, BoundOfReference = 1;
  EXPECT_LE(Largest,
            std::min(T.name() == "half" ? F.HalfBound : F.Bound, isReference() ? BoundOfReference : BoundOfLgamma))
      << T.name() << ": got " << show(Actual[Worst]) << " and not " << show(Exact[Worst]) << " for "
      << showArguments(Arguments, Worst);
}

class Accuracy : public testing::TestWithParam<Function> {};

TEST_P(Accuracy, IsWithinTheBound) {
  for (const Type &T : {Half, Float, Double})
    expectWithinBound(GetParam(), GetParam().arguments(T, sampleCount()));
}

INSTANTIATE_TEST_SUITE_P(, Accuracy, testing::ValuesIn(mathFunctions()), testing::PrintToStringParamName());

TEST(Cancellation, OfLgammaBesideItsZeros) {
  for (const Type &T : {Float, Double}) {
    std::vector<Column> Arguments{{T, {}}};
    Numbers Zeros{1, 2};
    // From -2 down, lgamma falls below zero between each pole and the middle of the interval on either side.
    for (int Side = 4; Side < 36; ++Side) {
      Number Above = -std::ceil(Side / 2.0L), Below = -std::floor(Side / 2.0L) - 0.5L;
      for (int Step = 0; Step < 64; ++Step)
        (std::lgamma((Above + Below) / 2) > 0 ? Above : Below) = (Above + Below) / 2;
      Zeros.push_back(Below);
    }
    for (const Number Zero : Zeros)
      for (int Step = 0; Step < 96; ++Step)
        Arguments[0].Values.push_back(
            T.round(Zero + (Step % 2 == 0 ? 1 : -1) * std::ldexp(T.unitAt(Zero), Step / 2 - 2)));
    expectWithinBound(mathFunction("lgamma"), Arguments);
  }
}

TEST(Cancellation, OfSinesBesideMultiplesOfPi) {
  // These come closer to a multiple of pi / 2 than any other number of their type.
  for (const auto &[T, Closest] :
       {std::pair{Float, std::ldexp(16367173.0L, 72)}, {Double, std::ldexp(6381956970095103.0L, 797)}}) {
    std::vector<Column> Arguments{{T, {Closest}}};
    for (Number Multiple = 1; Arguments[0].Values.size() < 10 * ColumnGranule; Multiple = std::ceil(Multiple * 1.03L))
      Arguments[0].Values.push_back(T.round(Multiple * std::numbers::pi_v<Number> / 2));
    for (const char *Name : {"sin", "cos", "tan"})
      expectWithinBound(mathFunction(Name), Arguments);
  }
}

TEST(Exactness, SinesNeverExceedOne) {
  for (const Type &T : {Float, Double}) {
    std::vector<Column> Arguments{{T, {}}};
    // Every float near the peak, and as wide a sweep as can round to 1 in double.
    const Number Step = T.name() == "float" ? T.unitAt(1) : 0x1p-40L;
    for (int Steps = -24000; Steps < 24000; ++Steps)
      Arguments[0].Values.push_back(T.round(std::numbers::pi_v<Number> / 2 + Steps * Step));
    const Evaluation Request{{"sin(x)", "cos(x - (float)M_PI_2)", "cos(2 * x)", "sinpi(x / (float)M_PI)"}, T};
    for (const Numbers &Results : evaluate(Request, Arguments))
      for (const Number Result : Results)
        ASSERT_LE(std::abs(Result), 1) << T.name();
  }
}

TEST(Exactness, PowersOfTenAndTwoComeOutWhole) {
  for (const Type &T : {Float, Double}) {
    std::vector<Column> Arguments{{T, {}}, {T, {}}, {T, {}}};
    for (size_t Row = 0; Row < ColumnGranule; ++Row) {
      const Number Exponent = Row % 11;
      Arguments[0].Values.push_back(Exponent);
      Arguments[1].Values.push_back(std::pow(10.0L, Exponent));
      Arguments[2].Values.push_back(std::exp2(Exponent));
    }
    const std::vector<Numbers> Results =
        evaluate({{"log2(z)", "pow(10, x)", "exp2(x)", "log10(y)", "exp10(x)", "pow(2, x)"}, T}, Arguments);
    for (size_t I = 0; I < Results.size(); ++I)
      expectIdentical(Results[I], Arguments[I % 3].Values, Arguments);
  }
}

TEST(Exactness, CubesHaveWholeRoots) {
  for (const Type &T : {Float, Double}) {
    std::vector<Column> Roots{{T, {}}};
    for (int Root = -240; Root < 240; ++Root)
      Roots[0].Values.push_back(Root);
    expectIdentical(evaluate({{"cbrt(x * x * x)"}, T}, Roots)[0], Roots[0].Values, Roots);
  }
}

TEST(Exactness, MadRoundsOnceOrTwice) {
  const Function &Fma = mathFunction("fma");
  for (const Type &T : {Float, Double}) {
    const std::vector<Column> Arguments = Fma.arguments(T, sampleCount());
    const std::vector<Numbers> Results = evaluate({{"mad(x, y, z)", "second = x * y, second + z"}, T}, Arguments);
    const Numbers Exact = Fma.exactValues(Arguments);
    for (size_t Row = 0; Row < Exact.size(); ++Row)
      ASSERT_TRUE(identical(Results[0][Row], T.round(Exact[Row])) || identical(Results[0][Row], Results[1][Row]))
          << showArguments(Arguments, Row);
  }
}

TEST(Exactness, NanIsANanForEveryCode) {
  for (const auto &[T, Code] : {std::pair{Half, UShort}, {Float, UInt}, {Double, ULong}}) {
    const std::vector<Column> Arguments = sampleArguments({Code}, 100);
    expectIdentical(evaluate({{"nan(x)"}, T}, Arguments)[0], Numbers(Arguments[0].Values.size(), NAN), Arguments);
  }
}

} // namespace
} // namespace weft::test
