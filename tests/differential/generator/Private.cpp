// Private arrays, and pointers to them.
#include "generator/Writer.h"

namespace weft::differential {

Text Writer::element(const Array &Of) {
  const Spread S = Dice.chance(55) ? Spread::Uniform : Spread::Varying;
  note(S == Spread::Uniform ? Construct("private array, uniform index") : "private array, varying index");
  return fill("$0[$1]", {Of.Name, below(Of.Length, S)});
}

Writer::Array Writer::newPrivateArray(Type T, int Length) {
  Array Added{fresh("p"), T, Length, "private"};
  // On one line, so that shrinking cannot leave the array undefined.
  if (Length > 1 && Dice.chance(40))
    emit("$0 $1[$2] = {$3, $4};", {Added.T, Added.Name, Added.Length, leaf(Added.T, anySpread()), literal(Added.T)});
  else
    emit("$0 $1[$2]; for (int k = 0; k < $2; ++k) $1[k] = $3;",
         {Added.T, Added.Name, Added.Length,
          wrapping(Added.T, "+", leaf(Added.T, anySpread()), convert("k", Int, Added.T))});
  Here.Arrays.push_back(Added);
  return Added;
}

bool Writer::privateArray() {
  if (Here.Arrays.size() > 1)
    return false;
  const Type T = anyType();
  newPrivateArray(T, Dice.pick({2, 3, 4, 5, 8, 19}));
  privateStore();
  return true;
}

bool Writer::privateStore() {
  if (Here.Arrays.empty())
    return false;
  const Array To = Dice.pick(Here.Arrays);
  if (To.IsReadOnly)
    return false;
  emit("$0 = $1;", {element(To), value(To.T, anySpread(), 1)});
  return true;
}

bool Writer::escape() {
  if (Here.Arrays.empty() || Here.Arrays.size() > 2)
    return false;
  const Array Target = Dice.pick(Here.Arrays);
  if (Target.Length < 2 || Target.IsReadOnly || !Target.isPrivate())
    return false;
  note("escaping private array");
  Array View{fresh("p"), Target.T, Target.Length - 1};
  const Text Choice = condition(anySpread(), 0);
  Text Address;
  switch (Dice.below(5)) {
  case 0: Address = fill("$0 ? $1 : $1 + 1", {Choice, Target.Name}); break;
  case 1: Address = fill("$0 + (size_t)($1 != 0) * sizeof($2)", {"(size_t)" + Target.Name, Choice, Target.T}); break;
  case 2:
    if (!Target.T.isFloat() && Target.T.Lanes != 3)
      View = {View.Name, UChar, Target.Length * Target.T.bytes()};
    Address = Target.Name;
    break;
  case 3: {
    const Text Function = fresh("exchange");
    Preamble += fill("$0 *$1($0 *p, $0 *q) { $0 t = *p; *p = *q; *q = t; return p; }\n", {Target.T, Function});
    Address = fill("$0(&$1, &$2)", {Function, element(Target), element(Target)});
    View.Length = 1;
    break;
  }
  default: {
    View.Length = 1;
    const bool IsGeneric = Style.IsVersion2 && Target.T.Lanes != 3 && Dice.chance(70);
    const Text Other = fresh("other");
    if (IsGeneric) {
      note("generic pointer");
      Parameters += fill("global $0 *$1,\n", {Target.T, Other});
    } else {
      emit("$0 $1 = $2;", {Target.T, Other, literal(Target.T)});
    }
    Address = fill("$0 ? ($1 *)&$2 : ($1 *)&$3$4", {Choice, Target.T, element(Target), Other, IsGeneric ? "[i]" : ""});
  }
  }
  emit("$0 *$1 = ($0 *)($2);", {View.T, View.Name, Address});
  emit("$0 = $1;", {element(View), value(View.T, Spread::Varying, 1)});
  if (Style.IsVersion2 && Dice.chance(25))
    emit("acc += to_$0($1) != 0;", {Dice.pick({"global", "private", "local"}), View.Name});
  Here.Arrays.push_back(View);
  return true;
}

} // namespace weft::differential
