// Every convert_ function, vload_half and vstore_half against a model on the host.
#include "Evaluate.h"

#include <gtest/gtest.h>

#include <cmath>

namespace weft::test {

static std::ostream &operator<<(std::ostream &Out, const Type &T) { return Out << T.name(); }

namespace {

Number wrapped(const Type &To, Number X) {
  const Number Modulus = To.greatest() - To.least() + 1, Rest = std::fmod(X, Modulus) + 0.0L;
  if (Rest < To.least())
    return Rest + Modulus;
  return Rest > To.greatest() ? Rest - Modulus : Rest;
}

void expectConversions(const Type &To, const Type &From, size_t VectorSize) {
  const std::vector<Column> Arguments = sampleArguments({From}, sampleCount());
  Evaluation Request{{}, To, VectorSize};
  const auto Modes = roundingSuffixes(To.isInteger() ? Rounding::TowardZero : Rounding::NearestEven);
  for (const char *Saturation : {"", "_sat"})
    for (const RoundingSuffix &Mode : Modes)
      if (To.isInteger() || !*Saturation)
        Request.Expressions.push_back("convert_" + To.name() + sizeSuffix(VectorSize) + Saturation + Mode.Suffix +
                                      "(x)");

  const std::vector<Numbers> Results = evaluate(Request, Arguments);
  for (size_t I = 0; I < Results.size(); ++I) {
    SCOPED_TRACE(Request.Expressions[I] + " from " + From.name());
    const bool Wraps = To.isInteger() && I < Modes.size();
    Numbers Expected = Results[I];
    for (size_t Row = 0; Row < Expected.size(); ++Row) {
      const Number X = Arguments[0].Values[Row];
      // Without saturation, a floating-point number out of range may give any integer.
      if (Wraps && From.isInteger())
        Expected[Row] = wrapped(To, X);
      else if (!Wraps || (X >= To.least() && X <= To.greatest()))
        Expected[Row] = To.round(X, Modes[I % Modes.size()].Mode);
    }
    expectIdentical(Results[I], Expected, Arguments);
  }
}

class Conversions : public testing::TestWithParam<Type> {};

TEST_P(Conversions, OfScalarsAgreeWithTheModel) {
  for (const Type &From : AllTypes)
    expectConversions(GetParam(), From, 1);
}

// Vectors share their source with scalars, so the pairs of types take turns through the sizes.
TEST_P(Conversions, OfVectorsAgreeWithTheModel) {
  size_t Turn = GetParam().name().size() + GetParam().Bytes;
  for (const Type &From : AllTypes)
    if (From.Bytes >= 4)
      expectConversions(GetParam(), From, VectorSizes[Turn++ % VectorSizes.size()]);
}

INSTANTIATE_TEST_SUITE_P(, Conversions, testing::ValuesIn(AllTypes), testing::PrintToStringParamName());

/// vload_halfN or vloada_halfN and the like, and where in memory each component belongs.
struct HalfLayout {
  size_t Size;
  bool Aligned;

  std::string infix() const { return (Aligned ? "a_half" : "_half") + sizeSuffix(Size); }
  /// The unaligned forms start at an odd element.
  size_t start() const { return Aligned ? 0 : 1; }
  size_t place(size_t Row) const { return start() + Row / Size * (Aligned && Size == 3 ? 4 : Size) + Row % Size; }
};

std::ostream &operator<<(std::ostream &Out, const HalfLayout &Layout) { return Out << "v" << Layout.infix(); }

class HalfStorage : public testing::TestWithParam<HalfLayout> {};

TEST_P(HalfStorage, LoadsEveryValue) {
  const HalfLayout &Layout = GetParam();
  Numbers Codes(65568);
  for (size_t Row = 0; Row < Codes.size(); ++Row)
    Codes[Row] = Row % 65536;
  const Column Values{Half, Half.decode(UShort.encode(Codes))};
  std::vector<Column> Buffers{{Half, Numbers(Layout.place(Codes.size()))}, {Float, Numbers(Codes.size())}};
  for (size_t Row = 0; Row < Codes.size(); ++Row)
    Buffers[0].Values[Layout.place(Row)] = Values.Values[Row];

  std::ostringstream Source;
  Source << "kernel void test(const global half *in, global float *out) {\n  size_t i = get_global_id(0);\n  vstore"
         << sizeSuffix(Layout.Size) << "(vload" << Layout.infix() << "(i, in + " << Layout.start() << "), i, out);\n}";
  runKernel(Source.str(), "", Buffers, Codes.size() / Layout.Size);
  expectIdentical(Buffers[1].Values, Values.Values, {Values});
}

TEST_P(HalfStorage, StoresRoundAndTouchNothingElse) {
  const HalfLayout &Layout = GetParam();
  const auto Modes = roundingSuffixes(Rounding::NearestEven);
  for (const Type &T : {Float, Double}) {
    std::vector<Column> Buffers = sampleArguments({T}, sampleCount());
    const Numbers Values = Buffers[0].Values, Untouched(Layout.place(Values.size()) + 1, 77);
    std::ostringstream Parameters, Body;
    for (const RoundingSuffix &Mode : Modes) {
      Buffers.push_back({Half, Untouched});
      Parameters << ", global half *out" << Mode.Suffix;
      Body << "  vstore" << Layout.infix() << Mode.Suffix << "(vload" << sizeSuffix(Layout.Size) << "(i, in), i, out"
           << Mode.Suffix << " + " << Layout.start() << ");\n";
    }
    runKernel("kernel void test(global " + T.name() + " *in" + Parameters.str() +
                  ") {\n  size_t i = get_global_id(0);\n" + Body.str() + "}",
              "", Buffers, Values.size() / Layout.Size);

    for (size_t I = 0; I < Modes.size(); ++I) {
      SCOPED_TRACE(T.name() + Modes[I].Suffix);
      Column Placed{T, Untouched};
      Numbers Expected = Untouched;
      for (size_t Row = 0; Row < Values.size(); ++Row) {
        Placed.Values[Layout.place(Row)] = Values[Row];
        Expected[Layout.place(Row)] = Half.round(Values[Row], Modes[I].Mode);
      }
      expectIdentical(Buffers[I + 1].Values, Expected, {Placed});
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, HalfStorage,
                         testing::ValuesIn(std::vector<HalfLayout>{
                             {1, false}, {2, true}, {3, false}, {3, true}, {4, false}, {8, true}, {16, false}}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace weft::test
