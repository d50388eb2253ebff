// Barriers, and the memory that a group shares.
#include "generator/Writer.h"

namespace weft::differential {

bool Writer::maySynchronize() const {
  return Style.UsesBarriers && Here.Convergent && (Here.Complete || Style.ReturnsPastBarriers);
}

void Writer::barrier(const Text &Fence) {
  note("barrier");
  if (Here.InCycle)
    note("barrier in a loop");
  if (Here.InConditional)
    note("barrier in a conditional");
  emit("barrier($0);", {Fence});
}

Writer::Tile Writer::newTile(Type T, bool MayBeGlobal) {
  if (T.bytes() > 32 || T.Lanes == 3)
    T = T.element();
  Tile Added{fresh("tile"), T, "CLK_LOCAL_MEM_FENCE"};
  if (MayBeGlobal && Dice.chance(20)) {
    note("exchange through global memory");
    Parameters += fill("global $0 *$1$2,\n", {T, Dice.chance(50) ? "restrict " : "", Added.Name});
    return {fill("($0 + group * $1)", {Added.Name, int{MaxGroupSize}}), T, "CLK_GLOBAL_MEM_FENCE"};
  }
  if (Dice.chance(30)) {
    note("local argument");
    Parameters += fill("local $0 *$1$2,\n", {T, Dice.chance(30) ? "restrict " : "", Added.Name});
  } else {
    note("local array");
    Setup += fill("local $0 $1[$2];\n", {T, Added.Name, int{MaxGroupSize}});
  }
  // The elements of work-items that have returned are read too.
  if (Style.ReturnsPastBarriers)
    Setup += fill("$0[lid] = $1;\n", {Added.Name, literal(T)});
  return Added;
}

Writer::Tile Writer::filledTile(Type T) {
  Tile Added = newTile(T);
  if (Here.InCycle)
    barrier();
  emit("$0[lid] = $1;", {Added.Name, value(Added.T, Spread::Varying, 1)});
  barrier();
  return Added;
}

Text Writer::tileLoad(const Tile &From, Spread S) {
  noteAccess(From.T);
  if (S != Spread::Varying || Dice.chance(20))
    return fill("$0[$1]", {From.Name, Dice.chance(60) ? below("lsize", S) : Dice.pick({"0", "lsize - 1"})});
  return fill("$0[$1]", {From.Name, Dice.pick({"lid", "lsize - 1 - lid", "(lid + 1) % lsize", "lid / 2",
                                               "min((int)lid + a, lsize - 1)", "lid > 0 ? lid - 1 : 0"})});
}

bool Writer::share() {
  if (!maySynchronize())
    return false;
  const bool Reuses = !Here.Tiles.empty() && Dice.chance(40);
  const Tile To = Reuses ? Dice.pick(Here.Tiles) : newTile(anyType(), /*MayBeGlobal=*/true);
  // What was loaded before the barrier must not be loaded again after it.
  const Text Shared =
      declare(To.T, Spread::Varying, Reuses ? tileLoad(To, anySpread()) : value(To.T, Spread::Varying, 1));
  const bool ClosesItself = !Reuses && Here.InCycle && Dice.chance(50);
  if (Reuses || (Here.InCycle && !ClosesItself))
    barrier(To.Fence);
  emit("$0[$1] = $2;", {To.Name, Dice.pick({"lid", "lid", "lid", "lsize - 1 - lid", "(lid + a) % lsize"}),
                        Reuses ? wrapping(To.T, "+", Shared, literal(To.T)) : Shared});
  barrier(To.Fence);
  const Spread S = anySpread();
  declare(To.T, S, tileLoad(To, S));
  if (ClosesItself)
    barrier(To.Fence);
  else if (!Reuses)
    Here.Tiles.push_back(To);
  return true;
}

/// A region that only the first work-items of the group enter, so that the loop over them can stop early.
bool Writer::leaderRegion() {
  if (!maySynchronize())
    return false;
  const Tile Results = filledTile(anyType());
  if (Dice.chance(20)) {
    // Alone, a work-item may mix constant and computed places, which LLVM must not take to be apart.
    note("lid == 0 region");
    const Text Cell = fresh("cell");
    Setup += fill("local $0 $1;\n", {Results.T, Cell});
    emit("if (lid == 0) {\n$0 = $1;", {Cell, value(Results.T, Spread::Varying, 1)});
    emit("$0[0] = $1;", {Results.Name, literal(Results.T)});
    emit("$0[$1] = *(a & 1 ? &$2 : $0);", {Results.Name, below("lsize", Spread::Uniform), Cell});
    emit("$0 = $1;\n$0 = $1;\n}",
         {Results.Name + "[0]", wrapping(Results.T, "+", tileLoad(Results, Spread::Uniform), Cell)});
    barrier();
    declare(Results.T, Spread::Varying, tileLoad(Results, anySpread()));
    return true;
  }
  const Text Id = Dice.chance(70) ? "lid" : fill("get_local_id($0)", {Dice.below(Style.Dimensions)});
  if (Dice.chance(15)) {
    // A bound that grows from one vector to the next.
    emit("if ($0 $1 $2 * $3) {", {Id, Dice.pick({"<", "=="}), position(Spread::Row), Dice.pick({9, 17, 40})});
  } else if (Dice.chance(45)) {
    note("lid == 0 region");
    emit("if ($0 == $1) {", {Id, Dice.pick({"0", "0", "0", "a", "lsize - 1"})});
  } else {
    note("lid < s region");
    emit("if ($0 $1 $2) {", {Id, Dice.pick({"<", "<", "<", "<=", ">="}),
                             Dice.chance(50) ? small(Spread::Uniform) : Dice.pick({"lsize / 2", "a - 2", "u", "17"})});
  }
  scoped([&] {
    enterConditional(Spread::Varying);
    if (Dice.chance(60))
      statement();
    emit("$0[lid] = $1;", {Results.Name, value(Results.T, Spread::Varying, 1)});
  });
  emit("}");
  barrier();
  Here.Tiles.push_back(Results);
  declare(Results.T, Spread::Varying, tileLoad(Results, anySpread()));
  return true;
}

bool Writer::treeReduction() {
  if (!maySynchronize() || Here.Loops > 1)
    return false;
  note("tree reduction");
  const Tile Sums = filledTile(anyType());
  const Text Step = fresh("s");
  const Text Own = Sums.Name + "[lid]";
  const auto SumWith = [&](const char *Sign) {
    return wrapping(Sums.T, "+", Own, fill("$0[lid $1 $2]", {Sums.Name, Sign, Step}));
  };
  const int Form = Dice.below(5);
  static constexpr const char *Loops[] = {
      "for ($0 $1 = lsize / 2; $1 > 0; $1 >>= 1) {\nif (lid < $1) $2 = $3;",
      "for ($0 $1 = lsize / 2; $1 > 0; $1 /= 2) {\nif (lid < $1) $2 = $3; else acc += $1;",
      "for ($0 $1 = 128; $1 > 0; $1 >>= 1) {\nif (lid < $1 && lid + $1 < lsize) $2 = $3;",
      "for ($0 $1 = 1; $1 < lsize; $1 *= 2) {\nif (lid % (2 * $1) == 0 && lid + $1 < lsize) $2 = $3;",
      // A scan.
      "for ($0 $1 = 1; $1 < lsize; $1 <<= 1) {\n$5 t = lid >= $1 ? $4 : $2;\nbarrier(CLK_LOCAL_MEM_FENCE);\n$2 = t;"};
  emit(Loops[Form], {Dice.pick({Int, UInt, ULong}), Step, Own, SumWith("+"), SumWith("-"), Sums.T});
  scoped([&] {
    enterCycle(false);
    barrier();
  });
  emit("}");
  if (Dice.chance(50)) {
    const Text Target = fresh("per_group");
    Parameters += fill("global $0 *$1,\n", {Sums.T, Target});
    note("lid == 0 region");
    emit("if (lid == 0) $0[group] = $1[0];", {Target, Sums.Name});
  } else {
    declare(Sums.T, Spread::Varying, tileLoad(Sums, anySpread()));
  }
  Here.Tiles.push_back(Sums);
  return true;
}

/// As in a blocked matrix product or an n-body step.
bool Writer::tiledLoop() {
  if (!maySynchronize() || Here.Loops > 0)
    return false;
  note("tiled loop");
  const Tile Block = newTile(anyType());
  const Text Sum = declare(Block.T, Spread::Varying, leaf(Block.T, anySpread()));
  emit("for (int t = 0; t < a; ++t) {\n$0[lid] = $1[t * lsize + $2];",
       {Block.Name, input(Block.T), Dice.pick({"lid", "i"})});
  scoped([&] {
    enterCycle(false);
    barrier();
    const Text Term = fill(Dice.pick({"$0[k]", "$0[k]", "$0[(lid + k) % lsize]"}), {Block.Name});
    emit("for (int k = 0; k < min(lsize, $0); ++k) $1", {Dice.pick({"4", "16", "r"}), accumulate(Block.T, Sum, Term)});
    barrier();
  });
  emit("}");
  return true;
}

bool Writer::asynchronousCopy() {
  if (!maySynchronize() || !Here.Complete)
    return false;
  note("asynchronous copy");
  const Tile To = newTile(anyType());
  const Text Source = fresh("copied");
  Parameters += fill("const global $0 *$1,\n", {To.T, Source});
  if (Here.InCycle)
    barrier();
  emit(Dice.pick({"event_t $0 = async_work_group_copy($1, $2 + group * $3, lsize, 0);",
                  "event_t $0 = async_work_group_strided_copy($1, $2 + $3, lsize, b, 0);"}),
       {"done_" + To.Name, To.Name, Source, small(Spread::Uniform)});
  emit("wait_group_events(1, &done_$0);", {To.Name});
  declare(To.T, Spread::Varying, tileLoad(To, Spread::Varying));
  Here.Tiles.push_back(To);
  return true;
}

} // namespace weft::differential
