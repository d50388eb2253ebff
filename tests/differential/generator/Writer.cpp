// Statements in general, scopes and variables.
#include "generator/Writer.h"

namespace weft::differential {

Text fill(std::string_view Pattern, std::initializer_list<Piece> Pieces) {
  Text Result;
  for (size_t I = 0; I < Pattern.size(); ++I)
    if (Pattern[I] == '$')
      Result += Pieces.begin()[Pattern[++I] - '0'].Value;
    else
      Result += Pattern[I];
  return Result;
}

void Writer::emit(std::string_view Pattern, std::initializer_list<Piece> Pieces) {
  Body += fill(Pattern, Pieces) + "\n";
}

/// Each kernel draws on only some kinds of statement. Many optimisations need a kernel without this or that, and would
/// never apply if all kernels had everything.
void Writer::chooseRepertoire() {
  struct Offer {
    Statement Kind;
    int Percent; ///< Of kernels that may use it.
    int Weight;
  };
  const int Groups = Style.UsesBarriers ? 1 : 0;
  const int Lanes = Style.UsesSubGroups ? 1 : 0;
  const int Waits = Style.Waits ? 1 : 0;
  const Offer Offers[] = {
      {&Writer::declaration, 100, 2},
      {&Writer::assignment, 90, 3},
      {&Writer::store, 85, 3},
      {&Writer::uniformStore, 15, 1},
      {&Writer::record, 15, 2},
      {&Writer::privateArray, 25, 3},
      {&Writer::privateStore, 100, 4},
      {&Writer::escape, 40, 2},
      {&Writer::branch, 70, 4},
      {&Writer::loop, 60, 4},
      {&Writer::selection, 20, 2},
      {&Writer::jump, 60, 5},
      {&Writer::forwardGoto, 15, 2},
      {&Writer::irreducibleCycle, 15, 2},
      {&Writer::share, 100, 4 * Groups},
      {&Writer::leaderRegion, 40, 2 * Groups},
      {&Writer::treeReduction, 30, 3 * Groups},
      {&Writer::tiledLoop, 25, 2 * Groups},
      {&Writer::asynchronousCopy, 15, 2 * Groups},
      {&Writer::groupCollective, 40, 4 * Groups},
      {&Writer::localAtomic, 25, 2 * Groups},
      {&Writer::subGroupOperation, 80, 4 * Lanes},
      {&Writer::divergentSubGroupOperation, 80, 4 * Lanes},
      {&Writer::globalAtomic, 20, 2},
      {&Writer::lock, 70, 4 * Waits},
      {&Writer::flags, 70, 4 * Waits},
      {&Writer::elementwise, 20, 2},
      {&Writer::gridStrideLoop, 15, 3},
      {&Writer::walk, 20, 3},
      {&Writer::sliceLoop, 30, 4},
      {&Writer::stencil, 15, 3},
      {&Writer::tableLookup, 15, 2},
      {&Writer::dependentChain, 15, 3},
  };
  for (const auto &[Kind, Percent, Weight] : Offers)
    if (Dice.chance(Percent))
      Repertoire.insert(Repertoire.end(), Weight, Kind);
}

void Writer::statement() {
  --Budget;
  if (Current)
    ++Current->Statements;
  while (!(this->*Dice.pick(Repertoire))()) {
  }
}

void Writer::statements(int Most) {
  int Count = Dice.between(1, Most);
  do
    statement();
  while (--Count > 0 && Budget > 0);
}

/// Whatever goes out of scope unread is folded into the result, or the optimiser would drop the code under test.
void Writer::scoped(const std::function<void()> &Write) {
  const Scope Outer = Here;
  const size_t OuterVariables = Variables.size();
  Write();
  for (size_t I = Outer.Arrays.size(); I < Here.Arrays.size(); ++I)
    observe(element(Here.Arrays[I]), Here.Arrays[I].T);
  while (Variables.size() > OuterVariables) {
    const Variable Last = Variables.back();
    Variables.pop_back();
    if (Last.IsUnread || Dice.chance(20))
      observe(Last.Name, Last.T);
  }
  Here = Outer;
}

void Writer::block(const std::function<void()> &Prepare) {
  scoped([&] {
    if (++Here.Depth > 1)
      note("nested control flow");
    Prepare();
    statements(3);
  });
}

void Writer::observe(const Text &Value, Type T) {
  if (T.isVector() ? Dice.chance(70) : Dice.chance(25))
    return storeTo(newOutput(T), Value);
  Text Bits = convert(Value, T, T.element());
  if (T.isFloat()) {
    note("bits of a float");
    Bits = fill("as_$0($1)", {T.element().as(Type::Unsigned), Bits});
  }
  emit(T.Bits == 64 ? "acc = acc * 31 + (uint)$0 + (uint)($0 >> 32);" : "acc = acc * 31 + $0;", {Bits});
}

Text Writer::declare(Type T, Spread S, const Text &Initial) {
  Text Name = fresh("v");
  emit("$0 $1 = $2;", {T, Name, Initial});
  Variables.push_back({Name, T, S});
  return Name;
}

bool Writer::declaration() {
  const Type T = anyType();
  const Spread S = anySpread();
  // A varying variable that starts out uniform varies through control flow alone.
  declare(T, S, value(T, atMost(S)));
  return true;
}

bool Writer::assignment() {
  if (Variables.empty())
    return false;
  const int Chosen = Dice.below(Variables.size());
  const auto [Name, T, Differs, IsCounter, IsUnread] = Variables[Chosen];
  if (IsCounter || (Differs == Spread::Uniform && !Here.Convergent))
    return false;
  if (T.isVector() && Dice.chance(30))
    emit("$0 = $1;", {convert(Name, T, T.element()), value(T.element(), Differs)});
  else if (Dice.chance(50))
    emit("$0 = $1;", {Name, wrapping(T, "+", Name, value(T, atMost(Differs), 1))});
  else
    emit("$0 = $1;", {Name, value(T, atMost(Differs), Dice.below(3))});
  Variables[Chosen].IsUnread = true;
  return true;
}

GeneratedCase generateCase(uint64_t Seed, Signals Allowed, int MostStatements) {
  return Writer(Seed, Allowed, MostStatements).write();
}

} // namespace weft::differential
