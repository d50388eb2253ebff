// What surrounds the random statements: the signature, the ids, the guard and the final store.
#include "generator/Writer.h"

#include "Words.h"

#include <climits>

namespace weft::differential {
namespace {

constexpr const char *Coordinate[] = {"x", "y", "z"};
constexpr const char *Extent[] = {"w", "h", "d"};

/// The linear index of a point, given its dimensions from the fastest to the slowest.
Text linearize(const std::vector<int> &Order, const std::function<Text(int)> &Id,
               const std::function<Text(int)> &Size) {
  Text Sum = Id(Order.back());
  for (size_t I = Order.size() - 1; I-- > 0;)
    Sum = fill("($0) * $1 + $2", {Sum, Size(Order[I]), Id(Order[I])});
  return Sum;
}

std::function<Text(int)> calls(const char *Function) {
  return [=](int D) { return fill("$0($1)", {Function, D}); };
}

Text indent(const Text &Source) {
  Text Result;
  int Depth = 0;
  for (const Text &Line : split(Source, '\n')) {
    Result += Text(2 * (Depth - Line.starts_with('}')), ' ') + Line + "\n";
    Depth += braceBalance(Line);
  }
  return Result;
}

} // namespace

/// Names, with definitions that use only earlier ones.
std::vector<std::pair<Text, Text>> Writer::coordinates() {
  std::vector<std::pair<Text, Text>> Definitions;
  const auto Define = [&](Type T, const Text &Name, const Text &Value) {
    Definitions.emplace_back(Name, fill("const $0 $1 = $2;\n", {T, Name, Value}));
  };
  std::vector<int> Order;
  Text Total = "1";
  Text GroupSize = "1";
  for (int D = 0; D < Style.Dimensions; ++D) {
    Order.push_back(D);
    Total += Text(" * ") + Extent[D];
    GroupSize += fill(" * get_local_size($0)", {D});
    if (Style.ExtentsAreQueried)
      Define(Int, Extent[D], calls("get_global_size")(D));
    const char *Pattern = "get_global_id($0)";
    if (Style.Ids == Plan::Coordinates::GlobalIdLessOffset)
      Pattern = "get_global_id($0) - get_global_offset($0)";
    if (Style.Ids == Plan::Coordinates::GroupAndLocalId)
      Pattern = Dice.chance(50) ? "get_group_id($0) * $1($0) + get_local_id($0)"
                                : "(int)get_group_id($0) * (int)$1($0) + (int)get_local_id($0)";
    Define(Style.Index, Coordinate[D],
           fill(Pattern, {D, Style.UniformGroups ? "get_local_size" : "get_enqueued_local_size"}));
  }
  if (Style.ExtentsAreQueried)
    Define(Int, "total", Total);
  Define(Dice.pick({Int, Int, UInt}), "lid",
         Style.IsVersion2 && Dice.chance(25) ? "get_local_linear_id()"
                                             : linearize(Order, calls("get_local_id"), calls("get_local_size")));
  Define(Int, "lsize", GroupSize);
  Define(Int, "group", linearize(Order, calls("get_group_id"), calls("get_num_groups")));
  std::swap(Order[0], Order[Style.DenseDimension]);
  Define(Style.Index, "i", linearize(Order, [](int D) { return Coordinate[D]; }, [](int D) { return Extent[D]; }));
  Definitions.emplace_back("acc", "uint acc = 0;\n");
  return Definitions;
}

void Writer::body() {
  if (Style.Waits && Style.ObservesGroups && Dice.chance(30))
    lookBack();
  Text Inside = "x < w";
  Text Outside = "x >= w";
  for (int D = 1; D < Style.Dimensions; ++D) {
    Inside += fill(" && $0 < $1", {Coordinate[D], Extent[D]});
    Outside += fill(" || $0 >= $1", {Coordinate[D], Extent[D]});
  }
  if (Style.Bounds != Plan::Guard::None) {
    note("gid < n guard");
    emit(Style.Bounds == Plan::Guard::Branch ? "if ($0) {" : "if ($1) return;", {Inside, Outside});
  }

  const auto AllowReturns = [&](bool MayVary) {
    Here.Complete = !MayVary;
    setJump({"return;", "early return", MayVary});
  };
  AllowReturns(Style.Bounds != Plan::Guard::None || Style.ReturnsPastBarriers ||
               !(Style.UsesBarriers || Style.UsesSubGroups));
  Budget =
      std::min(MostStatements, Functions.empty() ? Dice.pick({1, 2, 4, 6, 8, 8, 10, 12}) : Dice.pick({1, 2, 4, 6}));
  scoped([&] {
    for (int Count = Dice.below(3); Count > 0; --Count)
      declaration();
    while (Budget > 0)
      statement();
    missingCalls();
    if (Here.Complete && Dice.chance(25)) {
      AllowReturns(true);
      jump();
      statement();
    }
  });
  if (countWord(Body, "acc") != 0)
    emit("result[i] = acc;");
  if (Style.Bounds == Plan::Guard::Branch)
    emit("}");
}

/// Those that the code uses, and that neither it nor Definitions define.
Text Writer::integerParameters(const Text &Code, const Text &Definitions) {
  Text Lines;
  for (const Text &Name : split("w h d total n top m a b r u q", ' '))
    if (countWord(Code, Name) != 0 && (Code + Definitions).find("const int " + Name + " =") == Text::npos)
      Lines += fill("$0 $1,\n", {Name == "u" ? UInt : Name == "q" ? ULong : Int, Name});
  return Lines;
}

/// Declares only what is used, since an unused id or size could still change how the kernel is compiled.
Text Writer::frame() {
  if (Style.ReturnsPastBarriers && !Setup.empty()) {
    note("return past a barrier");
    Setup += "barrier(CLK_LOCAL_MEM_FENCE);\n";
  }
  Text Code = Setup + Body;
  auto Definitions = coordinates();
  std::ranges::reverse(Definitions);
  for (const auto &[Name, Definition] : Definitions)
    if (countWord(Code, Name) != 0)
      Code.insert(0, Definition);

  Parameters += integerParameters(Code);

  Text Attributes;
  const std::array<uint64_t, 3> &Local = Style.Launches[0].Items.Local;
  if (Style.RequiresLocalSize) {
    note("required local size");
    Attributes = fill("__attribute__((reqd_work_group_size($0, $1, $2)))\n",
                      {std::to_string(Local[0]), std::to_string(Local[1]), std::to_string(Local[2])});
  }
  if (Style.UsesSubGroups && Dice.chance(30))
    Attributes += fill("__attribute__((intel_reqd_sub_group_size($0)))\n", {Dice.pick({8, 16, 32})});
  return indent(fill(
      "$5$0$1kernel void $2(\n$3global uint *result) {\n$4}\n",
      {Preamble, Attributes, KernelName, Parameters, Code, Style.Contracts ? "" : "#pragma OPENCL FP_CONTRACT OFF\n"}));
}

void Writer::noteLaunches() {
  if (!Style.ObservesGroups)
    note("no group observed");
  if (Style.DenseDimension == 1)
    note("dense along dimension 1");
  if (Style.Ids == Plan::Coordinates::GroupAndLocalId)
    note("group_id * local_size + local_id");
  for (const Launch &L : Style.Launches) {
    const Range &R = L.Items;
    note(R.Dimensions == 1 ? Construct("1D launch") : R.Dimensions == 2 ? Construct("2D launch") : "3D launch");
    if (!R.HasLocal)
      note("local size left to the device");
    for (uint32_t D = 0; D < R.Dimensions; ++D) {
      if (R.Offset[D] != 0)
        note("launch with an offset");
      if (R.Offset[D] + R.Global[D] > INT_MAX)
        note("ids past 31 bits");
      if (R.HasLocal && R.Global[D] % R.Local[D] != 0)
        note("non-uniform groups");
    }
  }
}

GeneratedCase Writer::write() {
  chooseRepertoire();
  functions();
  body();
  noteLaunches();
  Text Options = !Style.IsVersion2     ? "-cl-std=CL1.2"
                 : Style.UniformGroups ? "-cl-std=CL2.0 -cl-uniform-work-group-size"
                                       : "-cl-std=CL2.0";
  if (Style.Contracts)
    note("contraction");
  if (Style.RelaxesMath) {
    note("relaxed math");
    Options += Dice.pick({" -cl-fast-relaxed-math", " -cl-mad-enable"});
  }
  if (Style.FlushesDenormals) {
    note("flushed denormals");
    Options += " -cl-denorms-are-zero";
  }
  const Text Source = frame();
  return {{Options, Style.Launches, Source}, Counts};
}

} // namespace weft::differential
