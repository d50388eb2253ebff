// Calls of the program's own functions, and what they pass.
#include "generator/Writer.h"

#include <memory>

namespace weft::differential {
namespace {

/// Keep the reference quick, which inlines every call and runs every round.
constexpr int MaxInlinedStatements = 16;
constexpr int MaxLoopsThroughCalls = 3;

/// Of a work-item's own part of a buffer or of local memory.
constexpr int OwnSlots = 3;

} // namespace

Type Writer::storedType() {
  const Type T = anyType();
  return T.Lanes == 3 || T.bytes() > 32 ? T.element() : T;
}

/// An array in a buffer or in local memory. Its name is a pointer expression, to which 0 or 1 may be added.
Writer::Array Writer::newWindow(Type T, const Text &Space, bool IsReadOnly) {
  const Text Name = fresh(IsReadOnly ? "source" : "own");
  if (Space == "local") {
    note("local pointer passed");
    Setup += fill("local $0 $1[$2];\nfor (int k = 0; k < $3; ++k) $1[lid * $3 + k] = $4;\n",
                  {T, Name, int{MaxGroupSize} * OwnSlots, OwnSlots, literal(T)});
  } else {
    note(Space == "global" ? Construct("global pointer passed") : "constant pointer passed");
    Parameters += fill("$0$1 $2 *$3,\n", {IsReadOnly ? "const " : "", Space, T, Name});
  }
  return {Name, T, IsReadOnly ? Dice.pick({1, 4, 19}) : Dice.between(1, OwnSlots - 1), Space, IsReadOnly};
}

Text Writer::pointerInto(const Array &Window, Spread S) {
  if (Window.IsReadOnly)
    return Dice.chance(25) ? Window.Name : fill("$0 + $1", {Window.Name, index(S)});
  return fill("$0 + $1 * $2$3",
              {Window.Name, Window.Space == "local" ? "lid" : "i", OwnSlots, Dice.pick({"", "", " + 1", " + a % 2"})});
}

/// To at least so many elements, which it declares if need be.
Text Writer::privatePointer(const Array &Wanted) {
  for (const Array &Known : Here.Arrays)
    if (Known.T == Wanted.T && Known.Length >= Wanted.Length && !Known.IsReadOnly &&
        (Known.Space == "private" || Wanted.Space.empty()) && (Style.IsVersion2 || Known.isPrivate()) &&
        Dice.chance(70))
      return Dice.chance(50) ? Known.Name
                             : fill("$0 + $1", {Known.Name, below(Known.Length - Wanted.Length + 1, anySpread())});
  if (Wanted.Length == 1 && Dice.chance(70)) {
    note("pointer to a private scalar");
    return "&" + declare(Wanted.T, Spread::Varying, leaf(Wanted.T, anySpread()));
  }
  note(Wanted.Length > 32 ? Construct("pointer to a large private array") : "pointer to a small private array");
  return newPrivateArray(Wanted.T, Wanted.Length + Dice.below(3)).Name;
}

/// It has padding, a union, an array and pointers. It is never stored whole, as padding need not survive a copy.
void Writer::defineState() {
  if (Layout)
    return;
  const Type Member = anyType();
  const Array Elements{"elements", storedType(), Dice.pick({1, 2, 5})};
  Layout = {Member,
            Elements,
            newWindow(storedType(), "global", true),
            newWindow(storedType(), "global", false),
            /*HoldsPointers=*/Dice.chance(60),
            /*HoldsUnion=*/Dice.chance(40)};
  Preamble +=
      fill("typedef struct { uchar tag; $0 member; $1 elements[$2]; uint sum; $3$4} state;\n",
           {Member, Elements.T, Elements.Length,
            Layout->HoldsPointers ? fill("const global $0 *from; global $1 *to; ", {Layout->From.T, Layout->To.T}) : "",
            Layout->HoldsUnion ? "union { uint word; float real; uchar bytes[4]; } either; " : ""});
}

/// Its members become variables and arrays like any other.
void Writer::addState(const Text &Name) {
  const auto Add = [&](const char *Member, Type T) { Variables.push_back({Name + Member, T, Spread::Varying}); };
  Add(".sum", UInt);
  Add(".member", Layout->Member);
  if (Dice.chance(40))
    Add(".tag", UChar);
  if (Dice.chance(60))
    Here.Arrays.push_back({Name + ".elements", Layout->Elements.T, Layout->Elements.Length});
  if (Layout->HoldsPointers) {
    note("struct that holds pointers");
    Array Target = Dice.chance(50) ? Layout->From : Layout->To;
    Target.Name = Name + (Target.IsReadOnly ? ".from" : ".to");
    Here.Arrays.push_back(Target);
  }
  if (Layout->HoldsUnion) {
    note("union");
    if (Dice.chance(30))
      Here.Arrays.push_back({Name + ".either.bytes", UChar, 4});
    else if (Dice.chance(50))
      Add(".either.real", Float);
    else
      Add(".either.word", UInt);
  }
  Here.States.push_back(Name);
}

Text Writer::newState() {
  defineState();
  Text Members = fill("$0, $1, {$2}, acc", {leaf(UChar, anySpread()), leaf(Layout->Member, anySpread()),
                                            leaf(Layout->Elements.T, anySpread())});
  if (Layout->HoldsPointers)
    Members += fill(", $0, $1", {pointerInto(Layout->From, anySpread()), pointerInto(Layout->To, Spread::Varying)});
  if (Layout->HoldsUnion)
    Members += fill(", {$0}", {leaf(UInt, anySpread())});
  Text Name = fresh("s");
  emit("state $0 = {$1};", {Name, Members});
  addState(Name);
  return Name;
}

void Writer::addValueParameter(Function &F) {
  const Text Name = fresh("v");
  // Most calls agree on how an argument varies.
  const auto Spreads = [this, Usual = Dice.pick({Spread::Uniform, anySpread()})] {
    return Dice.chance(80) ? Usual : anySpread();
  };
  if (Dice.chance(30)) {
    note("index passed");
    F.Parameters.push_back({"int " + Name, [=, this] { return index(Spreads()); }});
    const Type T = anyType();
    declare(T, Spread::Varying, fill("$0[$1]", {input(T), Name}));
    return;
  }
  Type T = anyType();
  if (T.Bits <= 32 && Dice.chance(20))
    T.Lanes = Dice.pick({2, 3, 4, 4, 8});
  note(T.isVector() ? Construct("vector passed") : "scalar passed");
  F.Parameters.push_back({T.name() + " " + Name, [=, this] { return value(T, Spreads(), Dice.below(2)); }});
  Variables.push_back({Name, T, Spread::Varying});
}

void Writer::addStateParameter(Function &F) {
  defineState();
  const Text Name = fresh("s");
  const bool ByValue = Dice.chance(40);
  note(ByValue ? Construct("struct passed by value") : "pointer to a private struct");
  F.Parameters.push_back({(ByValue ? "state " : "state *") + Name, [=, this] {
                            const bool IsNew = Here.States.empty() || Dice.chance(20);
                            return (ByValue ? "" : "&") + (IsNew ? newState() : Dice.pick(Here.States));
                          }});
  addState(ByValue ? Name : "(*" + Name + ")");
}

/// The caller has filled it before a barrier, and nobody writes it afterwards.
void Writer::addTileParameter(Function &F) {
  note("local pointer passed");
  const Tile Inner{fresh("p"), storedType()};
  Text Outer = fresh("filled");
  Setup += fill("local $0 $1[$2];\n$1[lid] = $3[lid];\nbarrier(CLK_LOCAL_MEM_FENCE);\n",
                {Inner.T, Outer, int{MaxGroupSize}, input(Inner.T)});
  F.Parameters.push_back({fill("const local $0 *$1", {Inner.T, Inner.Name}), [=] { return Outer; }});
  Here.Tiles.push_back(Inner);
}

void Writer::addPointerParameter(Function &F) {
  const Type T = storedType();
  const Text Space = Dice.pick(
      {"private", "private", "private", "global", "global", "constant", Style.ObservesGroups ? "local" : "global"});
  const bool IsGeneric = Style.IsVersion2 && Space != "constant" && Dice.chance(Space == "private" ? 60 : 25);
  const bool IsReadOnly = Space == "constant" || (Space == "global" && Dice.chance(55));
  const Array Outer = Space == "private" ? Array{"", T, Dice.pick({1, 1, 1, 2, 4, 8, 19, 70, T.bytes() > 4 ? 40 : 300})}
                                         : newWindow(T, Space, IsReadOnly);
  Array Inner{fresh("p"), T, Outer.Length, IsGeneric ? "" : Space, IsReadOnly};
  if (IsGeneric)
    note("generic pointer passed");
  const auto Argument = [=, this, Usual = anySpread()] {
    const bool IsPrivate = Space == "private" || (IsGeneric && Dice.chance(40));
    return IsPrivate ? privatePointer(Inner) : pointerInto(Outer, Usual);
  };
  const auto Declare = [&](std::function<Text()> Passed) {
    F.Parameters.push_back(
        {fill("$0$1$2$3 *$4", {IsReadOnly ? "const " : "", Inner.Space, IsGeneric ? "" : " ", T, Inner.Name}),
         std::move(Passed)});
    Here.Arrays.push_back(Inner);
  };
  if (IsReadOnly || Dice.chance(70)) {
    Declare(Argument);
  } else {
    note("one object passed twice");
    const auto First = std::make_shared<Text>();
    Declare([=] { return *First = Argument(); });
    emit("$0 = $1;", {element(Inner), value(T, anySpread(), 1)});
    Inner.Name = fresh("p");
    Declare([=, this] { return Dice.chance(60) ? *First : Argument(); });
  }
  if (!IsReadOnly && Dice.chance(70))
    emit("$0 = $1;", {element(Inner), value(T, Spread::Varying, 1)});
}

void Writer::addParameter(Function &F) {
  const int Kind = Dice.below(20);
  if (Kind < 8)
    addValueParameter(F);
  else if (Kind < 11)
    addStateParameter(F);
  else if (Kind < 13 && Style.UsesBarriers && !F.Synchronizes)
    addTileParameter(F);
  else
    addPointerParameter(F);
}

bool Writer::mayCall(const Function &F) const {
  return !F.Synchronizes || (Here.Convergent && Here.Complete && Here.Reducible);
}

void Writer::callTo(Function &F) {
  note("call");
  if (Current)
    note("call from a function");
  else if (!Here.Convergent)
    note("call under divergent control");
  if (Here.Loops > 0)
    note("call in a loop");
  if (Body.find("barrier(") != Text::npos)
    note("call after a barrier");
  ++F.Calls;
  (Current ? Current->Statements : InlinedStatements) += F.Statements;
  if (Current)
    Current->Loops = std::max(Current->Loops, Here.Loops + F.Loops);

  Text Arguments;
  for (const Parameter &P : F.Parameters) {
    const Text Next = P.Argument();
    Arguments += (Arguments.empty() ? "" : ", ") + Next;
  }
  const Text Call = fill("$0($1)", {F.Name, Arguments});
  switch (F.Gives) {
  case Function::Result::Nothing: emit("$0;", {Call}); break;
  case Function::Result::Value: declare(F.Returned, Spread::Varying, Call); break;
  case Function::Result::State:
    if (!Here.States.empty() && Dice.chance(50)) {
      emit("$0 = $1;", {Dice.pick(Here.States), Call});
    } else {
      const Text Name = fresh("s");
      emit("state $0 = $1;", {Name, Call});
      addState(Name);
    }
  }
}

bool Writer::call() {
  Function &F = Functions[Dice.below(Functions.size())];
  const int Room = Current ? MaxInlinedStatements / 2 - Current->Statements : MaxInlinedStatements - InlinedStatements;
  if (!mayCall(F) || F.Statements > Room || Here.Loops + F.Loops > MaxLoopsThroughCalls)
    return false;
  callTo(F);
  return true;
}

/// A function with one call would only be inlined.
void Writer::missingCalls() {
  for (Function &F : Functions)
    while (F.Calls < 2 && mayCall(F)) {
      const Spread S = F.Synchronizes ? Spread::Uniform : anySpread();
      const int Form = Dice.below(F.Loops < MaxLoopsThroughCalls - 1 ? 4 : 3);
      if (Form < 2) {
        callTo(F);
        continue;
      }
      if (Form == 2)
        emit("if ($0) {", {condition(S, 0)});
      else
        emit("for (int $0 = $1; $0 > 0; $0 -= 2) {", {fresh("k"), small(S)});
      scoped([&] {
        if (Form == 2)
          enterConditional(S);
        else
          enterCycle(S != Spread::Uniform);
        callTo(F);
      });
      emit("}");
    }
}

} // namespace weft::differential
