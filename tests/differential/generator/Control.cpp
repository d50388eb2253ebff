// Branches, loops and jumps. Every cycle has a counter that ends it.
#include "generator/Writer.h"

#include <algorithm>

namespace weft::differential {
namespace {

constexpr int MaxDepth = 4;
constexpr int MaxLoops = 3;

} // namespace

/// Barriers need uniform control around them, so kernels with barriers get more of it.
Spread Writer::controlSpread() { return maySynchronize() && Dice.chance(45) ? Spread::Uniform : anySpread(); }

void Writer::enterConditional(Spread S) {
  Here.InConditional = true;
  Here.Convergent &= S == Spread::Uniform;
}

void Writer::enterCycle(bool Varies) {
  Here.InCycle = true;
  ++Here.Loops;
  if (Current)
    Current->Loops = std::max(Current->Loops, Here.Loops);
  Here.Convergent &= !Varies;
}

/// Replaces the target that an outer statement gave to the same jump.
void Writer::setJump(const Jump &To) {
  std::erase_if(Here.Jumps, [&](const Jump &Outer) { return Outer.Statement == To.Statement; });
  Here.Jumps.push_back(To);
}

bool Writer::branch() {
  if (Here.Depth >= MaxDepth)
    return false;
  const Spread S = controlSpread();
  note(S == Spread::Uniform ? Construct("uniform branch") : "varying branch");
  const bool Disguised = S == Spread::Uniform && maySynchronize() && Dice.chance(20);
  if (Disguised) {
    // All work-items go the same way, but not along the same edges.
    note("barrier behind a varying test");
    emit(Dice.pick({"if ($0 || a < 99) {", "if ($0 && a > 99) {", "if ($1 && lid < 999 + a) {"}),
         {condition(Spread::Varying, 0), condition(S, 0)});
  } else {
    emit("if ($0) {", {condition(S)});
  }
  block([&] {
    enterConditional(S);
    if (Disguised)
      share();
  });
  if (Dice.chance(45)) {
    emit("} else {");
    block([&] { enterConditional(S); });
  }
  emit("}");
  return true;
}

bool Writer::loop() {
  if (Here.Depth >= MaxDepth || Here.Loops >= MaxLoops)
    return false;
  const Spread S = controlSpread();
  const bool JumpsVary = S != Spread::Uniform || !Here.Convergent || Dice.chance(maySynchronize() ? 15 : 60);
  note(S == Spread::Uniform ? Construct("uniform loop") : "varying loop");
  const Text Limit = small(S);
  const int Form = Dice.below(8);
  const bool Outlives = Form < 4;
  Variable Counter{fresh("k"), Dice.pick({Int, Int, Int, UInt, Long, UChar}), S, /*IsCounter=*/true, Outlives};
  const Text Test = Form < 2 && Dice.chance(50) ? " && " + condition(S, 0) : "";
  static constexpr const char *Heads[] = {"$0 $1 = 0;\nwhile ($1 < $2$3) {\n++$1;",
                                          "$0 $1 = 0;\ndo {\n++$1;",
                                          "$0 $1 = 0;\nfor (;;) {\nif ($1++ >= $2) break;",
                                          "$0 $1 = 0;\nfor (; $1 < $2; ++$1) {",
                                          "for ($0 $1 = 0; $1 < $2; ++$1) {",
                                          "for ($0 $1 = 0; $1 <= $2; $1 += 2) {",
                                          "for ($0 $1 = $2; $1 > 0; --$1) {",
                                          "for ($0 $1 = $2; $1 < 7; $1 += b) {"};
  // A limit that reads memory or a variable can change on the way, but stays small.
  emit(Heads[Form], {Counter.T, Counter.Name, Limit, Test});
  if (Outlives) {
    Counter.Differs = JumpsVary ? Spread::Varying : S;
    Variables.push_back(Counter);
  }
  block([&] {
    enterCycle(JumpsVary);
    setJump({"break;", "break", JumpsVary});
    setJump({"continue;", "continue", JumpsVary});
    if (!Outlives)
      Variables.push_back(Counter);
    if (Dice.chance(30)) {
      statement();
      jump();
    }
  });
  emit(Form == 1 ? "} while ($0 < $1$2);" : "}", {Counter.Name, Limit, Test});
  return true;
}

bool Writer::selection() {
  if (Here.Depth >= MaxDepth - 1)
    return false;
  const Spread S = controlSpread();
  note(S == Spread::Uniform ? Construct("uniform switch") : "varying switch");
  emit("switch ($0) {", {below(Dice.between(3, 6), S)});
  int Label = -1;
  for (int Cases = Dice.between(2, 4); Cases > 0; --Cases) {
    Label += Dice.pick({1, 1, 2});
    emit(Cases == 1 && Dice.chance(60) ? "default: {" : "case $0: {", {Label});
    block([&] {
      enterConditional(S);
      setJump({"break;", "break", !Here.Convergent});
    });
    emit(Dice.chance(70) ? "} break;" : "}");
  }
  emit("}");
  return true;
}

bool Writer::jump() {
  // The innermost targets are the last.
  const int Choice = std::max({Dice.below(Here.Jumps.size()), Dice.below(Here.Jumps.size())});
  const Jump To = Here.Jumps[Choice];
  const bool Returns = To.Statement == "return;";
  if ((!To.MayVary && !Here.Convergent) || (Returns && !Current && Dice.chance(60)))
    return false;
  note(To.Kind);
  emit("if ($0) {", {condition(To.MayVary ? anySpread() : Spread::Uniform)});
  scoped([&] {
    Here.Convergent = false;
    if (Dice.chance(40) && !assignment())
      store();
  });
  if (Returns && !Current)
    emit("result[i] = acc + $0;", {++Names});
  emit("$0\n}", {Returns && Current ? departure() : To.Statement});
  return true;
}

bool Writer::forwardGoto() {
  if (Here.Depth >= MaxDepth - 1)
    return false;
  const Text Label = fresh("skip");
  const Spread S = controlSpread();
  emit("{");
  block([&] {
    enterConditional(S);
    setJump({"goto " + Label + ";", "forward goto", !Here.Convergent});
    statement();
    jump();
  });
  emit("}\n$0:;", {Label});
  return true;
}

/// Two or three blocks, of which any may be entered first, with jumps among them at random.
bool Writer::irreducibleCycle() {
  if (Here.Depth >= MaxDepth - 1 || Here.Loops >= MaxLoops - 1)
    return false;
  note("irreducible goto");
  const Spread S = controlSpread();
  const Text Fuel = fresh("fuel");
  const Text Label = fresh("state");
  const int States = Dice.pick({2, 2, 3});
  emit("int $0 = $1;", {Fuel, small(S)});
  for (int State = 1; State < States; ++State)
    emit("if ($0) goto $1_$2;", {condition(S, 0), Label, State});
  for (int State = 0; State < States; ++State) {
    emit("$0_$1:;\n{", {Label, State});
    block([&] {
      enterCycle(S != Spread::Uniform);
      Here.Reducible = false;
    });
    emit("}");
    if (State == States - 1)
      emit("if ($0-- > 0) goto $1_0;", {Fuel, Label});
    else if (Dice.chance(40))
      emit("if ($0 && $1-- > 0) goto $2_$3;", {condition(S, 0), Fuel, Label, Dice.below(States)});
  }
  return true;
}

} // namespace weft::differential
