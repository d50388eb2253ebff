#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace weft::compiler {

/// How a value differs among the active lanes of a vector.
struct Shape {
  enum class Kind : uint8_t { Unknown, Strided, Varying };
  static constexpr unsigned MaxAlignBits = 16;

  Kind Is = Kind::Unknown;
  /// If not, the stride holds only for the low 32 bits of a 64-bit value: a narrower index may wrap between lanes.
  bool Exact = true;
  uint8_t AlignBits = 0; ///< The trailing zeros that lane 0 is known to have.
  int64_t Stride = 0;    ///< Lane N holds lane 0's value + N * Stride.

  static Shape strided(int64_t Stride, unsigned AlignBits = 0, bool Exact = true) {
    return {Kind::Strided, Exact, static_cast<uint8_t>(std::min(AlignBits, MaxAlignBits)), Stride};
  }
  static Shape uniform(unsigned AlignBits = 0) { return strided(0, AlignBits); }
  static Shape varying() { return {Kind::Varying}; }

  bool isUnknown() const { return Is == Kind::Unknown; }
  bool isVarying() const { return Is == Kind::Varying; }
  bool hasStride() const { return Is == Kind::Strided; }
  /// Whether lane 0 tells all about the other lanes.
  bool isScalar() const { return hasStride() && Exact; }
  bool isUniform() const { return isScalar() && Stride == 0; }

  /// The most that holds for both.
  Shape join(Shape Other) const {
    if (isUnknown() || Other.isUnknown())
      return isUnknown() ? Other : *this;
    if (!hasStride() || !Other.hasStride() || Stride != Other.Stride)
      return varying();
    return strided(Stride, std::min(AlignBits, Other.AlignBits), Exact && Other.Exact);
  }

  std::string str() const {
    if (!hasStride())
      return "varying";
    return isUniform() ? "uniform" : "strided(" + std::to_string(Stride) + (Exact ? ")" : ") in 32 bits");
  }

  bool operator==(const Shape &) const = default;
};

} // namespace weft::compiler
