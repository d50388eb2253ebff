#include "Samples.h"

#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <random>

namespace weft::test {
namespace {

Numbers specialValues(const Type &T, bool Few) {
  Numbers Magnitudes{0, 1, T.greatest()};
  if (!T.isInteger())
    Magnitudes.insert(Magnitudes.end(), {HUGE_VALL, NAN, T.unitAt(0)});
  if (!Few) {
    const Number LeastNormal = std::ldexp(1.0L, 1 - T.MaxExponent), Step = T.unitAt(1);
    Magnitudes.insert(Magnitudes.end(),
                      {0.5, 1.5, 2, 3, 1 - Step / 2, 1 + Step, 0.5 - Step / 4, LeastNormal, 1 / Step + 1, 2 / Step});
  }
  Numbers Values;
  for (const Number Magnitude : Magnitudes)
    Values.insert(Values.end(), {T.round(Magnitude), T.round(-Magnitude)});
  return Values;
}

class Sampler {
public:
  explicit Sampler(uint64_t Seed) : Engine(Seed) {}

  /// Earlier holds the arguments before this one, since the hard cases relate them.
  Number draw(const Type &T, const Numbers &Earlier) {
    if (Earlier.size() == 1 && below(3) == 0)
      return T.round(signedUnit() * (T.MaxExponent + 60) / std::log2(std::abs(Earlier[0])));
    if (Earlier.size() == 2 && below(2) == 0)
      return T.round(-Earlier[0] * Earlier[1] * scaled(below(2) * below(70)));
    return T.round(drawAlone(T));
  }

private:
  int below(int Limit) { return static_cast<int>(Engine() % Limit); }
  Number signedUnit() { return std::ldexp(static_cast<Number>(static_cast<int64_t>(Engine())), -63); }
  static Number scaled(int Halvings) { return std::ldexp(1.0L, -Halvings); }
  Number beside(const Type &T, Number X) { return T.round(X) + (below(5) - 2) * T.unitAt(X); }

  Number drawAlone(const Type &T) {
    const int Exponents = T.isInteger() ? static_cast<int>(8 * T.Bytes) : T.MaxExponent + 1;
    switch (below(12)) {
    case 0: return std::ldexp(signedUnit(), below(Exponents + 1));
    case 1: return std::ldexp(signedUnit(), -below(Exponents + T.Digits));
    case 2: return std::ldexp(signedUnit(), below(100) - 35);
    case 3: return 1 + signedUnit() * scaled(below(T.Digits + 1));
    case 4: return signedUnit() * (Exponents + T.Digits);
    case 5: return signedUnit() * 12;
    case 6: return beside(T, std::rint(signedUnit() * 800) / 4);
    case 7: return std::rint(std::ldexp(signedUnit(), below(32))) * std::numbers::pi_v<Number> / 2;
    // The ends of the integer types, and ties of the floating-point types.
    case 8: return beside(T, std::copysign(std::ldexp(1.0L, 8 * (1 << below(4)) - below(2)), signedUnit()));
    case 9: {
      const Type &Narrow = *std::array{&Half, &Float, &Double}[below(3)];
      const Number Value = Narrow.round(std::ldexp(signedUnit(), below(92) - 27));
      return beside(T, Value + Narrow.unitAt(Value) / 2);
    }
    default: return signedUnit() * 2;
    }
  }

  std::mt19937_64 Engine;
};

} // namespace

std::vector<Column> sampleArguments(const std::vector<Type> &Types, size_t Count) {
  std::vector<Numbers> Specials;
  size_t Combinations = 1;
  for (const Type &T : Types)
    Combinations *= Specials.emplace_back(specialValues(T, Types.size() > 2)).size();

  std::vector<Column> Columns;
  Columns.reserve(Types.size());
  for (const Type &T : Types)
    Columns.push_back({T, {}});
  Sampler Random(Count);
  for (size_t Row = 0; Row < Combinations + Count || Row % ColumnGranule != 0; ++Row) {
    Numbers Earlier;
    for (size_t I = 0, Choice = Row; I < Types.size(); Choice /= Specials[I++].size()) {
      Earlier.push_back(Row < Combinations ? Specials[I][Choice % Specials[I].size()] : Random.draw(Types[I], Earlier));
      Columns[I].Values.push_back(Earlier.back());
    }
  }
  return Columns;
}

std::string showArguments(const std::vector<Column> &Arguments, size_t Index) {
  std::string Text;
  for (const Column &Argument : Arguments)
    Text += (Text.empty() ? "" : ", ") + show(Argument.Values[Index]);
  return Text;
}

size_t sampleCount() {
  const char *Setting = std::getenv("MATH_TEST_SAMPLES");
  return Setting ? std::stoul(Setting) : 2000;
}

} // namespace weft::test
