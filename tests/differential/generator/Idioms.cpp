// The shapes of real kernels, for which the optimiser has rules, each with random parts.
#include "generator/Writer.h"

namespace weft::differential {

/// A statement whose result depends on the order of the terms.
Text Writer::accumulate(Type T, const Text &Sum, const Text &Term) {
  const Text Scaled = T.isFloat() || Dice.chance(40) ? Sum : wrapping(T, "*", Sum, fill("(($0)3)", {T}));
  return fill("$0 = $1;", {Sum, wrapping(T, "+", Scaled, Term)});
}

bool Writer::elementwise() {
  const Type T = anyType();
  const auto Operand = [&] { return fill("$0[i]", {input(T)}); };
  const Text Left = Operand();
  const Text Product = wrapping(T, "*", Left, leaf(T, Spread::Uniform));
  const Text Sum = wrapping(T, "+", Product, Operand());
  if (T.Lanes == 3) {
    declare(T, Spread::Varying, Sum);
    return true;
  }
  note("dense access");
  const Text Target = fresh("out");
  Parameters += fill("global $0 *$1,\n", {T, Target});
  emit("$0[i] = $1;", {Target, Sum});
  return true;
}

bool Writer::gridStrideLoop() {
  if (Here.Loops > 0)
    return false;
  note("grid-stride loop");
  const Type Drawn = anyType();
  const Type T = Drawn.Lanes == 3 ? Drawn.element() : Drawn;
  const Text Sum = declare(T, Spread::Varying, leaf(T, anySpread()));
  const bool RangeIsTotal = Style.Dimensions == 1 && Style.ExtentsAreQueried;
  emit("for ($0 j = i; j < m; j += $1) {",
       {Dice.pick({Style.Index, Int}), RangeIsTotal ? "get_global_size(0)" : "total"});
  scoped([&] {
    enterCycle(true);
    if (Dice.chance(70))
      emit(accumulate(T, Sum, input(T) + "[j]"));
    if (Dice.chance(25)) {
      setJump({"break;", "break", true});
      statement();
    }
    if (Dice.chance(60)) {
      const Text Target = fresh("out");
      Parameters += fill("global $0 *$1,\n", {T, Target});
      emit("$0[j] = $1;", {Target, wrapping(T, "+", Sum, (Dice.chance(50) ? Target : input(T)) + "[j]")});
    }
  });
  emit("}");
  return true;
}

/// Down a column or along a row of a matrix, or both at once as in a product.
bool Writer::walk() {
  if (Here.Loops > 0)
    return false;
  const Type T = anyType();
  const Text Sum = declare(T, Spread::Varying, leaf(T, anySpread()));
  const Text Column = fill(Dice.pick({"$0[j * total + i]", "$0[j * w + x]", "$0[j * 1024 + x]"}), {input(T)});
  const Text Row = fill("$0[$1 * r + j]", {input(T), position(anySpread())});
  if (Dice.chance(15)) {
    const Text Buffer = fresh("walked");
    Parameters += fill("const global $0 *$1,\n", {T, Buffer});
    emit("for (const global $0 *p = $1 + i; p < $1 + m; p += total) $2", {T, Buffer, accumulate(T, Sum, "(*p)")});
    return true;
  }
  if (!T.isVector() && Dice.chance(15)) {
    // More sums than there are registers.
    const Array Sums{fresh("sums"), T, 16};
    emit("$0 $1[16] = {$2};\nfor (int j = 0; j < r; ++j) {\n#pragma unroll", {T, Sums.Name, Sum});
    emit("for (int k = 0; k < 16; ++k) $0[k] = $1;\n}",
         {Sums.Name, wrapping(T, "+", Sums.Name + "[k]", wrapping(T, "*", Column, input(T) + "[j + k]"))});
    emit("#pragma unroll\nfor (int k = 0; k < 16; ++k) $0", {accumulate(T, Sum, Sums.Name + "[k]")});
    return true;
  }
  const int Form = Dice.below(4);
  if (Form != 0)
    note("column walk");
  emit("for ($0 j = $1; j < $2; ++j) {", {Dice.pick({Int, Int, UInt}), Dice.pick({"0", "0", "0", "a", "i % 3"}),
                                          Dice.pick({"r", "r", "r", "24", "(i & 15)"})});
  scoped([&] {
    enterCycle(true);
    emit(accumulate(T, Sum, Form == 0 ? Row : Form == 1 ? wrapping(T, "*", Row, Column) : Column));
    if (Dice.chance(25)) {
      setJump({"break;", "break", true});
      statement();
    }
    if (T.Lanes != 3 && Dice.chance(25)) {
      const Text Target = fresh("out");
      Parameters += fill("global $0 *$1,\n", {T, Target});
      emit("$0[j * total + i] = $1;", {Target, Sum});
    }
  });
  emit("}");
  return true;
}

bool Writer::stencil() {
  note("stencil edge");
  const Type T = anyType();
  const Text Grid = input(T);
  const bool Planar = Style.Dimensions > 1;
  const Text Row = Planar ? "y * w + " : "";
  const Text Sum = declare(T, Spread::Varying, fill("$0[$1x]", {Grid, Row}));
  const auto Add = [&](const char *Place) { emit(accumulate(T, Sum, fill(Place, {Grid, Row}))); };
  const int Form = Dice.below(4);
  if (Form == 0) {
    emit(Planar ? "if (x > 0 && x < w - 1 && y > 0 && y < h - 1) {" : "if (x > 0 && x < w - 1) {");
    Add("$0[$1x - 1]");
    Add("$0[$1x + 1]");
    if (Planar)
      Add("$0[$1x - w]");
    emit("}");
  } else if (Form == 1) {
    Add("(x > 0 ? $0[$1x - 1] : $0[$1x])");
    Add("$0[$1(x + 1 < w ? x + 1 : 0)]");
    if (Planar)
      Add("$0[(y == 0 ? h - 1 : y - 1) * w + x]");
  } else {
    emit("for (int dx = -$0; dx <= $0; ++dx) {", {Dice.pick({"1", "2", "a"})});
    if (Form == 2)
      emit("if ((int)x + dx < 0 || (int)x + dx >= w) continue;");
    Add(Form == 2 ? "$0[$1x + dx]" : "$0[$1clamp((int)x + dx, 0, w - 1)]");
    emit("}");
  }
  return true;
}

bool Writer::tableLookup() {
  note("constant table");
  const Type T = anyType().element();
  const int Length = Dice.pick({2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64});
  const Text Name = fresh("table");
  Text Elements = literal(T);
  for (int I = 1; I < Length; ++I)
    Elements += ", " + (T.isFloat() ? std::to_string(Dice.below(999)) : fill("($0)$1", {T, Dice.below(1U << 30U)}));
  if (Dice.chance(70))
    Preamble += fill("constant $0 $1[$2] = {$3};\n", {T, Name, Length, Elements});
  else
    emit("const $0 $1[$2] = {$3};", {T, Name, Length, Elements});
  // The lanes that fail the test hold an index beyond the table.
  declare(T, Spread::Varying,
          Dice.chance(70) ? fill("$0[$1]", {Name, below(Length, Spread::Varying)})
                          : fill("$1 < $2 ? $0[$1] : 0", {Name, position(Spread::Varying), Length}));
  return true;
}

bool Writer::dependentChain() {
  if (Here.Loops > 0)
    return false;
  note("long dependent chain");
  const Type T = anyType();
  const Text Seed = declare(T, Spread::Varying, leaf(T, Spread::Varying));
  const Text State = declare(T, Spread::Varying, Seed);
  const Text Step =
      T.isFloat()
          ? fill(Dice.pick({"$0 = fma($0, ($2)0.5f, $1);", "$0 = $0 * ($2)0.75f + $1;"}), {State, Seed, T})
          : fill("$0 = $1;",
                 {State, wrapping(T, "+", fill("rotate($0, ($1)5)", {State, T}), wrapping(T, "*", State, Seed))});
  if (Dice.chance(20)) {
    for (int Count = 0; Count < 12; ++Count)
      emit(Step);
    return true;
  }
  const Text Counter = fresh("k");
  emit("int $0 = 0;\nfor (; $0 < $1; ++$0) {", {Counter, Dice.pick({"r", "r", "32"})});
  emit("$0\n$0", {Step});
  // As in an escape-time fractal.
  if (Dice.chance(40))
    emit("if ($0 % 8 == 0) break;", {convert(State, T, Int)});
  emit("}");
  Variables.push_back({Counter, Int, Spread::Varying});
  return true;
}

} // namespace weft::differential
