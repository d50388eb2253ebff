// Expressions. Each has exactly the type that was asked for, and none can overflow, trap or have a side effect.
#include "generator/Writer.h"

namespace weft::differential {

Spread Writer::anySpread() {
  if (Dice.chance(68))
    return Spread::Varying;
  return Dice.chance(Style.Dimensions > 1 ? 45 : 20) ? Spread::Row : Spread::Uniform;
}

Text Writer::literal(Type T) {
  if (T.isVector())
    return fill("(($0)$1)", {T, literal(T.element())});
  if (T.isFloat())
    return fill("($0$1)", {Dice.pick({"0.0", "1.0", "-1.0", "0.5", "2.0", "0.1", "-3.75", "7.0", "1e10", "1e-3"}),
                           T.Bits == 32 ? "f" : ""});
  const uint64_t Half = 1ULL << (T.Bits - 1U);
  const uint64_t Near = Dice.below(9);
  const auto Value = Dice.pick<uint64_t>({Near, Near, Near + 1, 1ULL << Near, Half - Near, -Near, Dice.bits()});
  return fill("(($0)$1u)", {T, std::to_string(Value & (2 * Half - 1))});
}

Text Writer::convert(Text Value, Type From, Type To) {
  if (From.isVector() && From.Lanes != To.Lanes) {
    Value += ".s";
    for (int Lane = 0; Lane < To.Lanes; ++Lane)
      Value += "0123456789abcdef"[Dice.below(From.Lanes)];
    From.Lanes = To.Lanes;
  }
  // Without the inner parentheses, (int2)(a + b)[i] would index a vector literal.
  if (From.Lanes != To.Lanes)
    return fill("(($0)($1))", {To, convert(Value, From, To.element())});
  if (From == To)
    return Value;
  if (From.isFloat() && !To.isFloat()) {
    const std::string_view Form = Dice.pick({"_sat", "_sat", "_rte", "", ""});
    if (Form != "_sat")
      note("conversion that may not fit");
    if (!Form.empty())
      return fill("convert_$0$1($2)", {To, Text(Form), Value});
  }
  return fill(To.isVector() ? "convert_$0($1)" : "(($0)$1)", {To, Value});
}

Text Writer::wrapping(Type T, const char *Operator, const Text &Left, const Text &Right) {
  if (T.isFloat() || (T.Kind == Type::Unsigned && (T.isVector() || T.Bits >= 32)))
    return fill("($0 $1 $2)", {Left, Operator, Right});
  if (T.isVector())
    return fill("as_$0(as_$1($2) $3 as_$1($4))", {T, T.as(Type::Unsigned), Left, Operator, Right});
  return fill("(($0)(($1)$2 $3 ($1)$4))", {T, T.Bits == 64 ? ULong : UInt, Left, Operator, Right});
}

/// Of type size_t. The dimension may be out of range, or known only at run time.
Text Writer::query(Spread S) {
  const Text Dimension = Dice.chance(85) ? std::to_string(Dice.below(Style.Dimensions)) : Dice.pick({"2", "3", "a"});
  const bool OfGroup = Style.ObservesGroups && Dice.chance(60);
  if (S != Spread::Varying)
    return fill("$0($1)", {OfGroup ? Dice.pick({"get_group_id", "get_local_size", "get_num_groups"})
                                   : Dice.pick({"get_global_size", "get_global_offset", "get_work_dim() + (size_t)"}),
                           Dimension});
  if (Style.UsesSubGroups && Dice.chance(50))
    return fill("(size_t)$0()", {Dice.pick({"get_sub_group_local_id", "get_sub_group_id", "get_sub_group_size",
                                            "get_num_sub_groups"})});
  // This is the global id only where the group is whole and the offset zero.
  if (OfGroup && Dice.chance(30))
    return fill("get_group_id($0) * get_local_size($0) + get_local_id($0)", {Dimension});
  if (Style.IsVersion2 && Dice.chance(15))
    return "get_global_linear_id()";
  return fill(OfGroup ? "get_local_id($0)" : "get_global_id($0)", {Dimension});
}

/// Often a NaN, an infinity, a zero of either sign or a denormal, which only a hot variant can fold.
Text Writer::edgeFloat(Type T) {
  note("float from integer arguments");
  const Type Element = T.element();
  const char *Pattern = Dice.pick({"(($0)(a % 2) / ($0)(b % 3 - 1))", "(($0)(a % 3 - 1) * -($0)(b % 2))",
                                   "(($0)(a % 3 - 1) * INFINITY)", "(($0)(a - 3) * -1.5e9f)", "sqrt(($0)(a - 3))",
                                   "(($0)(a - 3) * 0.3f * $1)", "as_$0(($2)q)", "as_$0(-($2)a)"});
  return convert(fill(Pattern, {Element, T.Bits == 32 ? "FLT_MIN" : "DBL_MIN", Element.as(Type::Unsigned)}), Element,
                 T);
}

Text Writer::leaf(Type T, Spread S) {
  if (T.isFloat() && Dice.chance(Style.EdgeFloatPercent))
    return edgeFloat(T);
  for (int Attempt = 0; Attempt < 2 && !Variables.empty(); ++Attempt) {
    Variable &V = Variables[Dice.below(Variables.size())];
    if (V.Differs <= S && Dice.chance(V.T == T ? 70 : 35)) {
      V.IsUnread = false;
      return convert(V.Name, V.T, T);
    }
  }
  if (!Here.Tiles.empty() && Dice.chance(40)) {
    const Tile From = Dice.pick(Here.Tiles);
    return convert(tileLoad(From, S), From.T, T);
  }
  if (S == Spread::Varying && !Here.Arrays.empty() && Dice.chance(40)) {
    const Array From = Dice.pick(Here.Arrays);
    return convert(element(From), From.T, T);
  }
  if (S == Spread::Varying && !Outputs.empty() && Dice.chance(20)) {
    const Output From = Dice.pick(Outputs);
    return convert(ownLoad(From), From.T, T);
  }
  switch (Dice.below(S == Spread::Uniform ? 12 : 9)) {
  case 0: return convert("(" + query(S) + ")", ULong, T);
  case 1: return convert("((int)" + position(S) + ")", Int, T);
  case 2: return T.isFloat() ? load(T, S) : convert(nearlyAffine(T.element(), S), T.element(), T);
  case 3: return S == Spread::Varying && Dice.chance(30) ? "(" + convert("acc", UInt, T) + ")" : literal(T);
  case 9: return convert("u", UInt, T);
  case 10: return convert("q", ULong, T);
  case 11: return literal(T);
  default: return load(T, S);
  }
}

Text Writer::division(Type T, Spread S, int Depth) {
  const Spread DivisorSpread = Dice.chance(50) ? Spread::Uniform : S;
  note(DivisorSpread == Spread::Varying ? Construct("division by a varying value") : "division by a uniform value");
  const Text Dividend = value(T, S, Depth);
  const Text Divisor = leaf(T, DivisorSpread);
  const char *Operator = Dice.pick({"/", "%"});
  if (Dice.chance(25))
    return fill("(($0)($1 $2 ($0)$3))", {T, Dividend, Operator, Dice.pick({2, 3, 7, 10, 16, 100})});
  // Inactive lanes keep their zero or -1, which must not trap.
  if (!T.isVector())
    return fill("(($0)($3 != 0 && $3 != ($0)-1 ? $1 $2 $3 : 1))", {T, Dividend, Operator, Divisor});
  return fill("($1 $2 (($3 & ($0)-4) | ($0)1))", {T, Dividend, Operator, Divisor});
}

Text Writer::integerOperation(Type T, Spread S, int Depth) {
  if (Dice.chance(12))
    return division(T, S, Depth);
  const Text Left = value(T, S, Depth);
  const Text Right = value(T, atMost(S), Depth - Dice.below(2));
  switch (Dice.below(10)) {
  case 0: return fill("(($0)($1 >> $2))", {T, Left, Dice.chance(50) ? Right : std::to_string(Dice.below(T.Bits))});
  case 1:
    return fill(
        "$0($1, $2)",
        {Dice.pick({"min", "max", "min", "max", "rotate", "mul_hi", "add_sat", "sub_sat", "hadd"}), Left, Right});
  case 2: return fill("(($0)($1($2) ^ $3))", {T, Dice.pick({"popcount", "clz", "~"}), Left, Right});
  default: return wrapping(T, Dice.pick({"+", "+", "-", "*", "&", "|", "^", "^", "<<"}), Left, Right);
  }
}

Text Writer::floatOperation(Type T, Spread S, int Depth) {
  note(T.Bits == 32 ? Construct("float arithmetic") : "double arithmetic");
  const Text Left = value(T, S, Depth);
  if (!T.isVector() && Dice.chance(3)) {
    note("math function");
    return fill("$0($1)", {Dice.pick({"exp", "log", "sin", "cos", "tanh", "cbrt", "rsqrt"}), Left});
  }
  if (T == Float && Dice.chance(3)) {
    note("math function");
    return fill("native_$0($1)", {Dice.pick({"exp", "log", "sin", "rsqrt", "recip", "sqrt"}), Left});
  }
  if (Dice.chance(15))
    return fill("($0($1))", {Dice.pick({"sqrt", "fabs", "floor", "rint", "trunc", "-"}), Left});
  const Text Right = value(T, atMost(S), Depth - Dice.below(2));
  switch (Dice.below(10)) {
  case 0: return fill("$0($1, $2, $3)", {Dice.pick({"fma", "fma", "mad", "clamp"}), Left, Right, leaf(T, S)});
  case 1:
    note("minimum or maximum of floats");
    return fill("$0($1, $2)", {Dice.pick({"fmin", "fmax", "fmin", "fmax", "min", "max"}), Left, Right});
  case 2:
    return fill(Dice.pick({"copysign($0, $1)", "(-($0 * $1))", "($0 * $1 + $2)", "($2 - $0 * $1)"}),
                {Left, Right, leaf(T, S)});
  default: return wrapping(T, Dice.pick({"+", "+", "-", "*", "*", "/"}), Left, Right);
  }
}

Text Writer::value(Type T, Spread S, int Depth) {
  if (T.isVector())
    note("vector type");
  if (Depth <= 0 || Dice.chance(25))
    return leaf(T, S);
  --Depth;
  if (Dice.chance(10))
    return fill("(($0)($1 ? $2 : $3))", {T, condition(S, 0), value(T, atMost(S), Depth), leaf(T, atMost(S))});
  if (Dice.chance(10)) {
    const Type From = anyType();
    return convert(value(From, S, Depth), From, T);
  }
  if (!T.isFloat() && T.Lanes != 3 && T.bytes() <= 16 && Dice.chance(4)) {
    const int Bits = std::min(Dice.pick({8, 16, 32, 64}), 8 * T.bytes());
    return fill("as_$0($1)", {T, value({Type::Unsigned, Bits, 8 * T.bytes() / Bits}, S, Depth)});
  }
  if (!T.isFloat() && T.Bits >= 32 && T.Lanes != 3 && Dice.chance(Style.EdgeFloatPercent / 2)) {
    note("bits of a float");
    return fill("as_$0($1)", {T, value(T.as(Type::Floating), S, Depth)});
  }
  if (T.isVector() && Dice.chance(12))
    return fill("($0 < $1 ? $2 : $0)", {leaf(T, S), leaf(T, atMost(S)), value(T, S, Depth)});
  if (T.Lanes % 2 == 0 && Dice.chance(12)) {
    const Type Half{T.Kind, T.Bits, T.Lanes / 2};
    return fill("(($0)($1, $2))", {T, value(Half, S, Depth), leaf(Half, atMost(S))});
  }
  return T.isFloat() ? floatOperation(T, S, Depth) : integerOperation(T, S, Depth);
}

/// Gives masks with some order to them: all lanes on, all off, a prefix, a suffix or a single lane.
Text Writer::idTest(Spread S) {
  const Text Id = position(S);
  const char *Relation = Dice.pick({"<", "<", "<=", ">", ">=", "==", "!="});
  switch (Dice.below(7)) {
  case 0: return fill("($0 / $1 % 2)", {Id, Dice.pick({1, 2, 4, 8, 16, 32})});
  case 1: return fill("($0 % $1 $2 $3)", {Id, Dice.pick({3, 4, 17}), Relation, Dice.below(3)});
  case 2: return fill("($0 $1 $2)", {Id, Relation, small(Spread::Uniform)});
  case 3: return fill("($0 $1 $2)", {Dice.pick({"n", "w / 2", "w - 1", "a - 2"}), Relation, Id});
  case 4: return fill("($0 $1 $2 $3 n)", {Id, Dice.pick({"+", "-", "*"}), small(Spread::Uniform), Relation});
  case 5: {
    const Type T = Dice.pick(IntegerTypes);
    return fill("($0 $1 $2)", {nearlyAffine(T, S), Relation, leaf(T, Spread::Uniform)});
  }
  default: return fill("($0 $1 n)", {Id, Relation});
  }
}

Text Writer::condition(Spread S, int Depth) {
  if (Depth > 0 && Dice.chance(25))
    return fill("($0 $1 $2)", {condition(atMost(S), Depth - 1), Dice.pick({"&&", "||"}), condition(S, Depth - 1)});
  if (Dice.chance(45))
    return idTest(S);
  // Over many components, `any` is nearly always true and `all` false.
  const Type Drawn = anyType();
  const Type T = Drawn.Lanes <= 3 && Dice.chance(50) ? Drawn : Drawn.element();
  const Text Left = value(T, S, Depth);
  if (!T.isFloat() && !T.isVector() && Dice.chance(50))
    return fill("($0($1 & $2))", {Dice.pick({"", "!"}), Left, Dice.pick({1, 2, 3, 15})});
  Text Right = leaf(T, atMost(S));
  if (Right == Left)
    Right = load(T, S);
  return fill("($0($1 $2 $3))",
              {T.isVector() ? Dice.pick({"any", "all"}) : "", Left, Dice.pick({"<", ">", "<=", ">="}), Right});
}

} // namespace weft::differential
