// Loops in which a work-item goes along elements of its own. These may run alone, or in vectors along their rounds.
#include "generator/Writer.h"

namespace weft::differential {
namespace {

/// More than the rounds of any loop, with the largest shift of its index.
constexpr int SliceLength = 48;

} // namespace

/// A pointer to SliceLength elements that only this work-item touches. A second may name them by another argument.
std::pair<Text, Text> Writer::ownSlice(Type T) {
  if (Dice.chance(35)) {
    note("slice of a private array");
    const Text Name = newPrivateArray(T, SliceLength).Name;
    return {Name, Name};
  }
  const Text Name = fresh("out");
  const bool IsPassedTwice = Dice.chance(40);
  Parameters += fill(IsPassedTwice ? "global $0 *$1,\nglobal $0 *$1_again,\n" : "global $0 *$1,\n", {T, Name});
  return {fill("($0 + i * $1)", {Name, SliceLength}),
          fill("($0$1 + i * $2)", {Name, IsPassedTwice ? "_again" : "", SliceLength})};
}

Text Writer::reduction(Type T, const Text &Sum, const Text &Term) {
  switch (T.isFloat() ? 0 : Dice.below(8)) {
  case 0: return accumulate(T, Sum, Term);
  case 1: return fill("$0 = $1($0, $2);", {Sum, Dice.pick({"min", "max"}), Term});
  case 2: return fill("if ($0 & 1) $1 = $2;", {Term, Sum, Dice.chance(50) ? Term : wrapping(T, "+", Sum, literal(T))});
  default: return fill("$0 = $1;", {Sum, wrapping(T, Dice.pick({"+", "+", "+", "^", "|", "-"}), Sum, Term)});
  }
}

bool Writer::sliceLoop() {
  if (Here.Loops > 1)
    return false;
  const Type Drawn = anyType().element();
  const Type T = Drawn.isFloat() && Dice.chance(60) ? Dice.pick(IntegerTypes) : Drawn;
  const bool Maps = Dice.chance(50);
  const bool ReadsOwn = Dice.chance(Maps ? 50 : 25);
  const auto [Target, Alias] = Maps || ReadsOwn ? ownSlice(T) : std::pair<Text, Text>();
  const Text Source = ReadsOwn
                          ? Alias
                          : fill("($0 + $1 * $2)", {input(T), position(Dice.chance(85) ? Spread::Varying : anySpread()),
                                                    Dice.pick({"r", "r", "48", "7"})});
  const Text Sum = declare(Dice.chance(70) || T.isFloat() ? T : Dice.pick({Int, UInt, ULong}), Spread::Varying, "1");
  const Type SumType = Variables.back().T;
  const Text Factor = declare(T, Spread::Varying, leaf(T, anySpread()));
  const Text Rounds = declare(Int, Spread::Varying,
                              Dice.chance(70) ? Dice.pick({"r", "r", "40", "32", "(int)(i & 31)", "(i % 8 ? 2 : r)"})
                                              : fill("(int)($0)", {below(41, Spread::Varying)}));
  Variables.pop_back();

  const Text Counter = fresh("k");
  const Type CounterType = Dice.pick({Int, Int, Int, UInt, Long, ULong});
  emit(Dice.pick({"$0 $1 = 0;\nfor (; $1 < $2; ++$1) {", "$0 $1 = 0;\nfor (; $1 < $2; ++$1) {",
                  "$0 $1 = a;\nfor (; $1 <= $2; ++$1) {", "$0 $1 = 0;\nfor (; $1 < $2; $1 += 2) {",
                  "$0 $1 = $2;\nfor (; $1 > 0; --$1) {"}),
       {CounterType, Counter, Rounds});
  scoped([&] {
    enterCycle(true);
    const auto Place = [&](const Text &Of) {
      return fill("$0[$1$2]", {Of, Counter, Dice.pick({"", "", "", " + 1", " + a", " + b"})});
    };
    const Text Element = fresh("v");
    emit("$0 $1 = $2;", {T, Element, Place(Source)});
    const auto MaybeLeave = [&] {
      if (!Dice.chance(15))
        return;
      note("slice with several exits");
      emit("if ($0 % 32 == $1) $2", {convert(Element, T, UInt), Dice.below(32),
                                     Dice.pick<Text>({"break;", "continue;", "{ acc += " + Counter + "; break; }"})});
    };
    MaybeLeave();
    const Text Term = wrapping(T, T.isFloat() ? "*" : Dice.pick({"*", "+", "^"}), Element,
                               Dice.pick<Text>({Factor, Factor, Element, convert(Counter, CounterType, T)}));
    if (Maps) {
      note(ReadsOwn ? Construct("map over a slice in place") : "map over a slice");
      emit("$0$1 = $2;", {Dice.chance(15) ? fill("if ($0 < $1) ", {Element, Factor}) : "", Place(Target), Term});
    }
    if (!Maps || Dice.chance(30)) {
      note("sum over a slice");
      emit(reduction(SumType, Sum, convert(Term, T, SumType)));
    }
    if (Dice.chance(15))
      emit("$0 = $1;", {Factor, Element});
    MaybeLeave();
    if (Dice.chance(10))
      statement();
  });
  emit("}");
  if (Dice.chance(40))
    Variables.push_back({Counter, CounterType, Spread::Varying});
  return true;
}

} // namespace weft::differential
