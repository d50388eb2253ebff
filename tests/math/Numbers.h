#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace weft::test {

/// Holds every value of every scalar type of OpenCL C.
using Number = long double;
using Numbers = std::vector<Number>;

enum class Rounding { NearestEven, TowardZero, Up, Down };

/// A scalar type of OpenCL C.
struct Type {
  const char *Spelling;
  size_t Bytes;
  bool Signed;
  int Digits = 0; ///< Of the significand; zero for an integer.
  int MaxExponent = 0;

  std::string name() const { return Spelling; }
  bool isInteger() const { return Digits == 0; }
  Number least() const;
  Number greatest() const;
  /// The distance between the two values of this type around X.
  Number unitAt(Number X) const;
  /// An integer type saturates.
  Number round(Number X, Rounding Mode = Rounding::NearestEven) const;

  std::vector<std::byte> encode(const Numbers &Values) const;
  Numbers decode(const std::vector<std::byte> &Memory) const;
};

constexpr Type Half{"half", 2, true, 11, 15}, Float{"float", 4, true, 24, 127}, Double{"double", 8, true, 53, 1023};
constexpr Type Char{"char", 1, true}, Short{"short", 2, true}, Int{"int", 4, true}, Long{"long", 8, true};
constexpr Type UChar{"uchar", 1, false}, UShort{"ushort", 2, false}, UInt{"uint", 4, false}, ULong{"ulong", 8, false};
constexpr std::array AllTypes{Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double};
constexpr std::array<size_t, 5> VectorSizes{2, 3, 4, 8, 16};

struct RoundingSuffix {
  std::string Suffix;
  Rounding Mode;
};

/// The four suffixes, and the empty one with the given meaning.
std::vector<RoundingSuffix> roundingSuffixes(Rounding Default);

/// Zeros differ by their sign, and all NaNs are alike.
bool identical(Number A, Number B);

/// In units in the last place of the exact value. A wrong zero, infinity or NaN is infinitely far off.
double ulpError(const Type &T, Number Actual, Number Exact);

/// Hexadecimal and decimal.
std::string show(Number X);

} // namespace weft::test
