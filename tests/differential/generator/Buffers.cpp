// Loads and stores of global memory.
#include "generator/Writer.h"

#include "Words.h"

namespace weft::differential {
namespace {

struct RecordType {
  const char *Name; ///< That of a struct of floats starts with "float", which gets it floats for contents.
  const char *Members;
  std::vector<std::pair<const char *, Type>> Fields;
};

/// None has padding, which a copy need not keep.
const std::vector<RecordType> &recordTypes() {
  static const std::vector<RecordType> Types = {
      {"pair", "int f0; uint f1;", {{"f0", Int}, {"f1", UInt}}},
      {"bytes", "uchar f0, f1, f2;", {{"f0", UChar}, {"f1", UChar}, {"f2", UChar}}},
      {"large", "int f0; short f1[66];", {{"f0", Int}, {"f1[b]", Short}, {"f1[i % 66]", Short}}},
      {"float_triple", "float f0, f1, f2;", {{"f0", Float}, {"f1", Float}, {"f2", Float}}},
      {"double_pair", "double f0, f1;", {{"f0", Double}, {"f1", Double}}},
      {"mixed",
       "long f0; int f1; short f2; uchar f3; char f4;",
       {{"f0", Long}, {"f1", Int}, {"f2", Short}, {"f4", Char}}},
      {"nested",
       "uint f0; ushort f1[2]; uint2 f2;",
       {{"f0", UInt}, {"f1[1]", UShort}, {"f1[i & 1]", UShort}, {"f2", {Type::Unsigned, 32, 2}}}},
  };
  return Types;
}

} // namespace

void Writer::noteAccess(Type T) {
  static constexpr Construct BySize[] = {"8-bit access", "16-bit access", "32-bit access", "64-bit access"};
  note(BySize[std::countr_zero(static_cast<unsigned>(T.Bits / 8))]);
}

Text Writer::input(Type T) {
  noteAccess(T);
  Text Name = fill("$0_$1", {Dice.pick({"in", "in", "other"}), T});
  if (countWord(Parameters, Name) == 0)
    Parameters += fill("const $0 $1 *$2$3,\n",
                       {Dice.chance(8) ? "constant" : "global", T, Dice.chance(25) ? "restrict " : "", Name});
  return Name;
}

/// The lanes that fail the test have an index that is negative or has wrapped.
Text Writer::guardedLoad(Type T) {
  note("guarded access");
  return fill(Dice.pick({"($1 > 0 ? $0[$1 - 1] : $3)", "($1 >= $2 ? $0[(uint)$1 - $2] : $3)", "($1 < n ? $0[$1] : $3)",
                         "((uint)($1 - $2) < n ? $0[(uint)($1 - $2)] : $3)", "($1 < n ? $0[n - 1 - $1] : $3)",
                         "($1 < n ? $0[(long)((int)$1 + top) + n - INT_MAX] : $3)", "(n > 0 ? $0[n - 1] : $3)",
                         "($1 > total + 999 ? $0[$2 + 500000] : $3)", "($1 >= $2 ? $0[2 * ($1 - $2)] : $3)"}),
              {input(T), position(Spread::Varying), small(Spread::Uniform), literal(T)});
}

Text Writer::load(Type T, Spread S) {
  if (S == Spread::Varying && Dice.chance(12))
    return fill("(($0)$1)", {T, guardedLoad(T)});
  if (T.isVector() && Dice.chance(40)) {
    note("vloadn or vstoren");
    return fill(Dice.pick({"vload$0($1, $2)", "vload$0(0, $2 + $1)"}), {T.Lanes, index(S), input(T.element())});
  }
  return fill("$0[$1]", {input(T), index(S, /*MayBeLong=*/T.bytes() <= 4)});
}

/// One to one in the work-item and the slot. What lies between the places keeps its first contents, as a canary.
Text Writer::ownLayout(int Slots, bool MayBeLong) {
  switch (Dice.below(12)) {
  case 0: note("reversed access"); return "($0 + 1) * total - 1 - i";
  case 1:
  case 2: note("strided access"); return "i * " + std::to_string(Slots + Dice.below(3)) + " + $0";
  case 3: note("strided access"); return "i * (a + " + std::to_string(Slots) + ") + $0";
  case 4: note("scattered store"); return Dice.pick({"$0 * 2053 + i * 37 % 2053", "$0 * 2048 + (i ^ 5)"});
  case 5:
    if (Style.LargestTotal > 256 && !MayBeLong)
      break;
    note("narrow index near its wrap");
    return Style.LargestTotal > 256 ? "(ushort)(i + $0 * 2048 + 65529)" : "$0 * 256 + (uchar)(i + 245 + a)";
  case 6:
    if (Style.Dimensions != 2)
      break;
    note("strided access");
    return Style.DenseDimension == 0 ? "($0 * w + x) * h + y" : "($0 * h + y) * w + x";
  default: break;
  }
  note("dense access");
  return Dice.chance(75) ? "$0 * total + i" : "$0 * total + i + b";
}

Writer::Output Writer::newOutput(Type T) {
  Output Added{.Name = fresh("out"), .T = T, .Slots = Dice.pick({1, 1, 2, 3, 4})};
  Added.Layout = ownLayout(Added.Slots, /*MayBeLong=*/T.bytes() <= 2);
  // A store of three components may also write the fourth, but vstore3 may not.
  Added.IsPacked = T.Lanes == 3 || (T.isVector() && Dice.chance(30));
  Added.IsPassedTwice = Dice.chance(20);
  const Type Pointee = Added.IsPacked ? T.element() : T;
  Parameters +=
      fill("global $0 *$1$2,\n", {Pointee, !Added.IsPassedTwice && Dice.chance(25) ? "restrict " : "", Added.Name});
  if (Added.IsPassedTwice) {
    note("one buffer passed twice");
    Parameters += fill("global $0 *$1_again,\n", {Pointee, Added.Name});
  }
  Outputs.push_back(Added);
  return Added;
}

/// An element, or for a packed output the last two operands of vloadn and vstoren.
Text Writer::ownPlace(const Output &To) {
  noteAccess(To.T);
  if (To.IsPacked)
    note("vloadn or vstoren");
  const Text Slot = To.Slots > 1 && Dice.chance(30) ? "(" + below(To.Slots, anySpread()) + ")" : "";
  return fill(To.IsPacked ? "$2, $0$1" : "$0$1[$2]",
              {To.Name, To.IsPassedTwice && Dice.chance(50) ? "_again" : "",
               fill(To.Layout, {Slot.empty() ? Piece(Dice.below(To.Slots)) : Slot})});
}

Text Writer::ownLoad(const Output &From) {
  return fill(From.IsPacked ? "vload$1($0)" : "$0", {ownPlace(From), From.T.Lanes});
}

void Writer::storeTo(const Output &To, const Text &Value) {
  emit(To.IsPacked ? "vstore$2($1, $0);" : "$0 = $1;", {ownPlace(To), Value, To.T.Lanes});
}

bool Writer::store() {
  const Output To = Outputs.empty() || Dice.chance(40) ? newOutput(anyType()) : Dice.pick(Outputs);
  if (To.Slots > 1 && !To.IsPacked && Dice.chance(35)) {
    // Neighbouring stores, which may merge into one.
    for (int Slot = 0; Slot < To.Slots; ++Slot)
      emit("$0[$1] = $2;", {To.Name, fill(To.Layout, {Slot}), value(To.T, Spread::Varying, 1)});
  } else if (Dice.chance(30)) {
    const Text Old = ownLoad(To);
    storeTo(To, wrapping(To.T, "+", Old, value(To.T, anySpread(), 1)));
  } else {
    storeTo(To, value(To.T, anySpread()));
  }
  return true;
}

/// Either one work-item stores, or all that store have the same value.
bool Writer::uniformStore() {
  note("uniform store");
  const Type T = anyType().element();
  const Text Name = fresh("single");
  Parameters += fill("global $0 *$1,\n", {T, Name});
  if (Dice.chance(40))
    emit("if $0 $1[a] = $2;", {condition(Spread::Varying), Name, literal(T)});
  else
    emit("if (i == $0) $1[$2] = $3;",
         {Dice.pick({"0", "a", "n", "total - 1"}), Name, small(Spread::Uniform), value(T, Spread::Varying, 1)});
  return true;
}

bool Writer::record() {
  note("struct");
  const RecordType R = Dice.pick(recordTypes());
  const Text Source = Text("in_") + R.Name;
  if (countWord(Parameters, Source) == 0) {
    Preamble += fill("typedef struct { $0 } $1;\n", {R.Members, R.Name});
    Parameters += fill("const global $0 *$1,\n$0 one_$0,\n", {R.Name, Source});
  }
  const Text Loaded = Dice.chance(80) ? fill("$0[$1]", {Source, index(anySpread())}) : Text("one_") + R.Name;
  if (Dice.chance(35)) {
    for (const auto &[Path, T] : R.Fields)
      if (Dice.chance(70))
        declare(T, Spread::Varying, Loaded + "." + Path);
    return true;
  }
  const Text Copy = fresh("s");
  const Text Target = fresh("out");
  Parameters += fill("global $0 *$1,\n", {R.Name, Target});
  const auto [Path, T] = Dice.pick(R.Fields);
  emit("$0 $1 = $2;", {R.Name, Copy, Loaded});
  emit("if $0 $1.$2 = $3;", {condition(anySpread(), 0), Copy, Path, value(T, Spread::Varying, 1)});
  emit(Dice.chance(70) ? "$0[$1] = $2;" : "$0[$1].$3 = $2.$3;", {Target, fill(ownLayout(1, false), {0}), Copy, Path});
  return true;
}

} // namespace weft::differential
