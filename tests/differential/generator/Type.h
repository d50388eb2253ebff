#pragma once

#include <bit>
#include <string>

namespace weft::differential {

/// A scalar or vector type of OpenCL C.
struct Type {
  enum Class : char { Signed, Unsigned, Floating };
  Class Kind = Unsigned;
  int Bits = 32;
  int Lanes = 1;

  bool operator==(const Type &) const = default;
  bool isFloat() const { return Kind == Floating; }
  bool isVector() const { return Lanes > 1; }
  int bytes() const { return Bits / 8 * (Lanes == 3 ? 4 : Lanes); }
  Type element() const { return {Kind, Bits}; }
  Type as(Class Other) const { return {Other, Bits, Lanes}; }

  std::string name() const {
    static constexpr const char *Integers[] = {"char", "short", "int", "long"};
    const std::string Element =
        isFloat() ? (Bits == 32 ? "float" : "double") : Integers[std::countr_zero(static_cast<unsigned>(Bits / 8))];
    return (Kind == Unsigned ? "u" : "") + Element + (isVector() ? std::to_string(Lanes) : "");
  }
};

inline constexpr Type Char{Type::Signed, 8}, UChar{Type::Unsigned, 8};
inline constexpr Type Short{Type::Signed, 16}, UShort{Type::Unsigned, 16};
inline constexpr Type Int{Type::Signed, 32}, UInt{Type::Unsigned, 32};
inline constexpr Type Long{Type::Signed, 64}, ULong{Type::Unsigned, 64};
inline constexpr Type Float{Type::Floating, 32}, Double{Type::Floating, 64};
inline constexpr Type IntegerTypes[] = {Char, UChar, Short, UShort, Int, UInt, Long, ULong};

} // namespace weft::differential
