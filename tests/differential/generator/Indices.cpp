// Integers that are never negative and stay below some tens of thousands, in the forms that the shape analysis knows.
#include "generator/Writer.h"

#include <utility>

namespace weft::differential {

/// An int of about ten at most.
Text Writer::small(Spread S) {
  if (!Variables.empty())
    if (Variable &V = Variables[Dice.below(Variables.size())]; V.IsCounter && V.Differs <= S && Dice.chance(80))
      return V.T == Int ? V.Name : fill("((int)$0)", {V.Name});
  if (S != Spread::Uniform && Dice.chance(50))
    return fill("((int)((uint)$0 % $1))", {position(S), Dice.between(2, 6)});
  if (S != Spread::Uniform || Dice.chance(10))
    return fill("((int)((uint)$0 % $1))", {leaf(UInt, S), Dice.between(2, 6)});
  if (Style.ObservesGroups && Dice.chance(10))
    return "(group % 3)";
  return Dice.chance(50) ? Dice.pick({"a", "b"}) : std::to_string(Dice.between(1, 5));
}

/// An id, or what may stand in its place.
Text Writer::position(Spread S) {
  if (S == Spread::Varying)
    return Style.ObservesGroups && Dice.chance(30) ? "lid" : Dice.pick({"i", "i", "i", "x"});
  if (S == Spread::Row && (Style.Dimensions == 1 || Dice.chance(20)))
    return fill("($0 / $1)",
                {Style.ObservesGroups ? Dice.pick({"lid", "(int)get_local_id(0)"}) : "x", Dice.pick({8, 16, 32})});
  if (S == Spread::Row)
    return Style.DenseDimension == 1 ? "x" : "y";
  return Style.ObservesGroups && Dice.chance(30) ? "group" : small(S);
}

/// An id taken through operations and conversions that keep a stride, unless it wraps or carries between two lanes.
Text Writer::nearlyAffine(Type T, Spread S) {
  Type Current = Dice.pick(IntegerTypes);
  Text Value = fill("(($0)$1)", {Current, Dice.chance(80) ? position(S) : "(" + query(S) + ")"});
  for (int Steps = Dice.between(1, 3); Steps > 0; --Steps) {
    const Text Uniform = Dice.chance(65) ? literal(Current) : fill("(($0)$1)", {Current, Dice.pick({"a", "u", "q"})});
    const Text Shift = std::to_string(Dice.between(1, Dice.chance(70) ? 3 : Current.Bits - 1));
    switch (Dice.below(10)) {
    case 0: Value = wrapping(Current, "-", Uniform, Value); break;
    case 1: Value = wrapping(Current, "<<", Value, Shift); break;
    case 2: Value = fill("(($0)($1 >> $2))", {Current, Value, Shift}); break;
    case 3: Value = wrapping(Current, Dice.pick({"&", "|", "^"}), Value, Uniform); break;
    case 4: {
      const char *Operator = Dice.pick({"+", "-"});
      Value = wrapping(Current, Operator, Value, fill("(($0)$1)", {Current, position(S)}));
      break;
    }
    case 5: Value = wrapping(Current, "*", Value, Uniform); break;
    case 6: Value = fill("$0($1, $2)", {Dice.pick({"min", "max"}), Value, Uniform}); break;
    default: Value = wrapping(Current, "+", Value, Uniform);
    }
    if (Dice.chance(50)) {
      const Type Next = Dice.pick(IntegerTypes);
      Value = convert(Value, std::exchange(Current, Next), Next);
    }
  }
  return convert(Value, Current, T);
}

Text Writer::narrowIndex(bool MayBeLong) {
  note("narrow index near its wrap");
  const int Half = MayBeLong && Dice.chance(35) ? 32768 : 128;
  const Type T{Dice.chance(60) ? Type::Unsigned : Type::Signed, Half == 128 ? 8 : 16};
  const int Wrap = T.Kind == Type::Signed ? Half : 2 * Half;
  const Text Narrow =
      Dice.chance(25)
          ? nearlyAffine(T, Spread::Varying)
          : fill(Dice.pick({"($0)($1 + $2)", "($0)($1 + $2 + a)", "($0)($2 + 20 - $1)", "($0)($1 * 2 + $2)"}),
                 {T, position(Spread::Varying), Wrap - Dice.between(1, 20)});
  return fill(T.Kind == Type::Signed ? "($0 + $1)" : "($0)", {Narrow, Half});
}

Text Writer::index(Spread S, bool MayBeLong) {
  const Text Id = position(S);
  if (S != Spread::Varying) {
    note("uniform access");
    return Dice.chance(70) ? Id : fill("($0 * w + $1)", {small(S), Id});
  }
  const Text Step = small(Spread::Uniform);
  switch (Dice.below(12)) {
  case 0:
    note("reversed access");
    return fill(Dice.pick({"(total - 1 - i)", "(total + $0 - i)", "(w - 1 - x)", "(4095 - 2 * i)"}), {Step});
  case 1:
  case 2:
    note("strided access");
    return fill(Dice.pick({"($0 * $1)", "($0 * $1 + $2)", "($0 * $1 + $3)", "($0 * b + $2)", "($0 << 1 | 1)"}),
                {Id, Dice.pick({2, 2, 3, 3, 4, 4, 5, 8, 17}), Dice.below(4), Step});
  case 3:
    note("clamped access");
    return fill(Dice.pick({"clamp((int)$0 - $1, 0, total - 1)", "min((int)$0 + $1, n)", "max((int)$0 - $1, 0)",
                           "(($0 + $1) % total)", "(($0 + $1) & 63)", "($0 < $1 ? $0 + w - 1 : $0 - $1)",
                           "abs((int)$0 - $1)", "($0 == 5 ? $1 : $0)"}),
                {Id, Step});
  case 4:
    note("gathered access");
    return Dice.chance(50) ? fill("((uint)$0 % $1u)", {leaf(UInt, S), Dice.pick({4, 8, 13, 16, 32, 251})})
                           : fill("($0 & 1023u)", {nearlyAffine(UInt, S)});
  case 5:
    note("gathered access");
    return fill(Dice.pick({"($0 / 2)", "($0 >> 2)", "($0 ^ 1)", "($0 ^ $1)", "($0 % b)", "($0 / b * 9 + $0 % b)",
                           "($0 & ~3)", "($0 / 16)", "($0 / w)"}),
                {Id, Step});
  case 6: return narrowIndex(MayBeLong);
  default: note("dense access"); return fill(Dice.pick({"$0", "$0", "($0 + $1)", "($1 * total + $0)"}), {Id, Step});
  }
}

Text Writer::below(const Piece &Limit, Spread S) {
  if (S == Spread::Varying && Dice.chance(50))
    return fill("(uint)$0 % $1", {position(S), Limit});
  return fill("(uint)$0 % $1", {S == Spread::Varying ? leaf(UInt, S) : small(S), Limit});
}

} // namespace weft::differential
