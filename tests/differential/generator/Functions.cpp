// The definitions of the program's own functions. Their statements are those of the kernel, so what these use of the
// kernel's arguments and ids is passed on under the same name.
#include "generator/Writer.h"

#include "Words.h"

#include <utility>

namespace weft::differential {
namespace {

/// Of a line of the kernel's parameters.
Text nameIn(const Text &Line) {
  const size_t Start = Line.find_last_of(" *") + 1;
  return Line.substr(Start, Line.size() - 1 - Start);
}

} // namespace

void Writer::functions() {
  for (int Count = 0; Count < std::min(Style.Functions, MostStatements); ++Count)
    function();
  Repertoire.insert(Repertoire.end(), Functions.empty() ? 0 : 1 + Repertoire.size() / 5, &Writer::call);
}

/// Most functions leave other work-items alone, since only such a function is sure to stay a call.
std::vector<Writer::Statement> Writer::repertoireOf(const Function &F) {
  static constexpr Statement OfKernels[] = {
      &Writer::leaderRegion, &Writer::treeReduction, &Writer::tiledLoop, &Writer::asynchronousCopy,
      &Writer::localAtomic,  &Writer::lock,          &Writer::flags};
  const bool HasAtomics = Dice.chance(25);
  std::vector<Statement> Allowed = Repertoire;
  std::erase_if(Allowed, [&](Statement Kind) {
    return std::ranges::count(OfKernels, Kind) != 0 || (Kind == &Writer::globalAtomic && !HasAtomics) ||
           (Kind == &Writer::divergentSubGroupOperation && !F.Synchronizes);
  });
  Allowed.insert(Allowed.end(), {&Writer::assignment, &Writer::privateStore, &Writer::loop, &Writer::jump});
  Allowed.insert(Allowed.end(), Functions.empty() ? 0 : 1 + Allowed.size() / 6, &Writer::call);
  return Allowed;
}

void Writer::function() {
  Function F{.Name = fresh("function"), .Returned = anyType()};
  using enum Function::Result;
  F.Gives = Dice.pick({Nothing, Nothing, Value, Value, Value, Value, State});
  F.Synchronizes = (Style.UsesBarriers || Style.UsesSubGroups) && Style.Bounds == Plan::Guard::None &&
                   !Style.ReturnsPastBarriers && Dice.chance(20);
  if (F.Synchronizes)
    note("function that synchronizes");

  const std::vector<Statement> OfKernel = std::exchange(Repertoire, repertoireOf(F));
  Current = &F;
  // A second call is like the next round of a loop.
  Here = {.Convergent = F.Synchronizes, .InCycle = true};
  setJump({"return;", "return within a function", !F.Synchronizes});
  Budget = std::min(MostStatements, Dice.pick({1, 2, 2, 3, 4, 6}));
  Text Last;
  scoped([&] {
    for (int Count = Dice.between(1, 4); Count > 0; --Count)
      addParameter(F);
    if (F.Gives == State && Here.States.empty())
      newState();
    while (Budget > 0)
      statement();
    Last = departure();
  });
  emit(Last);
  Current = nullptr;
  Here = {};
  Repertoire = OfKernel;

  defineFunction(F, std::exchange(Body, ""));
  Functions.push_back(std::move(F));
}

/// The statement that leaves the current function. It hands `acc` to the caller.
Text Writer::departure() {
  Function &F = *Current;
  using enum Function::Result;
  if (F.Gives == State) {
    note("struct returned");
    return fill("$0.sum += acc; return $0;", {Dice.pick(Here.States)});
  }
  const Type T = F.Returned;
  const Text Result = F.Gives == Value ? value(T, anySpread(), 1) : "";
  if (F.Gives == Value && !T.isFloat() && T.Bits >= 32)
    return fill("return $0;", {wrapping(T, "^", Result, convert("acc", UInt, T))});
  return fill("*callers_acc = *callers_acc * 31 + acc; return $0;", {Result});
}

void Writer::defineFunction(Function &F, Text Code) {
  const auto Pass = [&](const Text &Declaration, const Text &Argument) {
    F.Parameters.push_back({Declaration, [=] { return Argument; }});
  };
  if (countWord(Code, "callers_acc") != 0)
    Pass("uint *callers_acc", "&acc");

  Text Passed;
  const int PercentAsked = Dice.pick({0, 50, 100});
  auto Definitions = coordinates();
  std::ranges::reverse(Definitions);
  for (const auto &[Name, Definition] : Definitions) {
    if (countWord(Code, Name) == 0)
      continue;
    if (Name == "acc" || Dice.chance(PercentAsked)) {
      Code.insert(0, Definition);
    } else {
      Pass(Definition.substr(0, Definition.find(" =")), Name);
      Passed += Definition;
    }
  }
  if (Code.find("get_") != Text::npos)
    note("function that asks for ids");

  Text Visible = Parameters + integerParameters(Code, Passed);
  for (const Text &Line : split(Setup, '\n'))
    if (const size_t Bracket = Line.find('['); Line.starts_with("local ") && Bracket != Text::npos)
      Visible += Line.substr(0, Bracket).insert(Line.rfind(' ', Bracket) + 1, "*") + ",\n";
  for (const Text &Line : split(Visible, '\n'))
    if (countWord(Code, nameIn(Line)) != 0)
      Pass(Line.substr(0, Line.size() - 1), nameIn(Line));

  Text Declarations;
  for (const Parameter &P : F.Parameters)
    Declarations += (Declarations.empty() ? "" : ", ") + P.Declaration;
  const Text Prefix = Dice.pick({"", "", "", "static ", "static inline ", "__attribute__((noinline)) "});
  if (Prefix.starts_with("__"))
    note("noinline function");
  using enum Function::Result;
  Preamble += fill("$0$1 $2($3) {\n$4}\n", {Prefix,
                                            F.Gives == Value   ? F.Returned.name()
                                            : F.Gives == State ? "state"
                                                               : "void",
                                            F.Name, Declarations, Code});
}

} // namespace weft::differential
