// The vector and pointer forms of the math builtins give the bits of the scalar form.
#include "Evaluate.h"
#include "Functions.h"

#include <gtest/gtest.h>

namespace weft::test {
namespace {

void expectSameAsScalar(const Function &F, const Type &T, size_t VectorSize) {
  SCOPED_TRACE(F.Name + " on " + T.name() + sizeSuffix(VectorSize));
  const std::vector<Column> Arguments = F.arguments(T, 500);
  expectIdentical(evaluate({{F.expression()}, F.resultType(T), VectorSize}, Arguments)[0],
                  evaluate({{F.expression()}, F.resultType(T)}, Arguments)[0], Arguments);
}

// The forms are generated, so the functions take turns through the fifteen pairs of type and size.
TEST(Forms, VectorsAgreeWithScalars) {
  const std::vector<Type> Types{Half, Float, Double};
  size_t Turn = 0;
  for (const Function &F : mathFunctions()) {
    expectSameAsScalar(F, Types[Turn % Types.size()], VectorSizes[Turn % VectorSizes.size()]);
    ++Turn;
  }
}

// A work-item's neighbours decide which rare paths its vector enters, and must not decide its result.
TEST(Forms, ResultsDoNotDependOnOtherWorkItems) {
  for (const char *Name : {"sin", "cos", "tan", "pow", "log", "rsqrt", "fmod", "tgamma"})
    for (const Type &T : {Float, Double}) {
      SCOPED_TRACE(Name + (" on " + T.name()));
      const Function &F = mathFunction(Name);
      const std::vector<Column> Mixed = F.arguments(T, 500);
      const auto Repeated = [](const Numbers &Values) {
        Numbers Result;
        for (const Number Value : Values)
          Result.insert(Result.end(), 64, Value);
        return Result;
      };
      std::vector<Column> Alike = Mixed;
      for (Column &Argument : Alike)
        Argument.Values = Repeated(Argument.Values);
      const Evaluation Request{{F.expression()}, T};
      expectIdentical(evaluate(Request, Alike)[0], Repeated(evaluate(Request, Mixed)[0]), Alike);
    }
}

TEST(Forms, AScalarArgumentServesAllComponents) {
  const std::vector<Column> Arguments = sampleArguments({Float, Float, Int}, 500);
  const std::vector<Numbers> Results = evaluate({{"fmin(x, y.w) + 0", "fmin(x, y.wwww) + 0", "fmax(x, y.y) + 0",
                                                  "fmax(x, y.yyyy) + 0", "ldexp(x, z.z)", "ldexp(x, z.zzzz)"},
                                                 Float,
                                                 4},
                                                Arguments);
  for (size_t I = 0; I < Results.size(); I += 2)
    expectIdentical(Results[I], Results[I + 1], Arguments);
}

// In OpenCL C 3.0 all three calls name the generic form.
TEST(Forms, SecondResultsReachEveryAddressSpace) {
  const std::string Source = R"(
    kernel void test(global T2 *values, global int2 *counts) {
      local T2 whole;
      local int2 count;
      T2 cosine;
      int2 sign;
      values[0] = modf((T2)(2.5f, -7.25f), &values[1]);
      values[2] = fract((T2)(2.5f, -7.25f), &whole), values[3] = whole;
      values[4] = sincos((T2)0, &cosine), values[5] = cosine;
      values[6] = frexp((T2)(12, -1), &counts[0]);
      values[7] = remquo((T2)(7, -9), (T2)(2, 4), &count), counts[1] = count;
      lgamma_r((T2)(-0.5f, -1.5f), &sign), counts[2] = sign;
    })";
  for (const Type &T : {Half, Float, Double})
    for (const char *Version : {"CL1.2", "CL3.0"}) {
      std::vector<Column> Buffers{{T, Numbers(16)}, {Int, Numbers(6)}};
      runKernel(Source, "-DT2=" + T.name() + "2 -cl-std=" + Version, Buffers, 1);
      EXPECT_EQ(Buffers[0].Values, (Numbers{0.5, -0.25, 2, -7, 0.5, 0.75, 2, -8, 0, 0, 1, 1, 0.75, -0.5, -1, -1}));
      EXPECT_EQ(Buffers[1].Values, (Numbers{4, 1, 4, -2, -1, 1}));
    }
}

} // namespace
} // namespace weft::test
