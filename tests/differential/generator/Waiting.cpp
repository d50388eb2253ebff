// Work-items that wait for each other. The reference knows the memory for that by its name: see Memory::Region.
#include "generator/Writer.h"

namespace weft::differential {
namespace {

constexpr int CellCount = 4;

} // namespace

Writer::Channel Writer::newChannel(bool IsLocal) {
  Channel Added{fresh("signal"), fresh("guarded"), IsLocal ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE"};
  if (IsLocal)
    Setup += fill("volatile local uint $0[$2];\nlocal uint $1[$2];\n", {Added.Words, Added.Data, int{MaxGroupSize}});
  else
    Parameters += fill("volatile global uint *$0,\nglobal uint *$1,\n", {Added.Words, Added.Data});
  return Added;
}

Text Writer::poll(const Text &Signal) {
  if (usesVolatile())
    return Signal;
  return fill(Dice.pick({"atomic_add(&$0, 0)", "atomic_or(&$0, 0)", "atomic_cmpxchg(&$0, 99999, 0)"}), {Signal});
}

void Writer::spinWhile(const Text &Test) {
  // The count of tries is odd, so it never ends the loop, though no two rounds are alike.
  emit(Dice.pick({"while ($0) {\n}", "while ($0) {\n}", "for (;;) {\nif (!($0)) break;\n}", "$1: if ($0) goto $1;",
                  "for (uint tries = 1; $0; tries += 2) {\nif (tries * tries == 2 * u * u) break;\n}"}),
       {Test, fresh("again")});
}

void Writer::publish(const Channel &On, const Text &Place, const Text &Value) {
  emit(usesVolatile() ? "mem_fence($3);\n$0[$1] = $2;" : "mem_fence($3);\natomic_xchg(&$0[$1], $2);",
       {On.Words, Place, Value, On.Fence});
}

/// Adds `step` to the guarded `cell`, and leaves what it held in `old`.
void Writer::addUnderLock(const Channel &Lock) {
  const Text Word = Lock.Words + "[cell]";
  const Text TryToTake = fill(Dice.pick({"atomic_cmpxchg(&$0, 0, 1) == 0", "atomic_xchg(&$0, 1) == 0"}), {Word});
  const auto Add = [&] { emit("mem_fence($1);\nold = $0[cell];\n$0[cell] = old + step;", {Lock.Data, Lock.Fence}); };
  switch (Dice.below(5)) {
  case 0:
    emit("for (bool done = false; !done;) {\nif ($0) {", {TryToTake});
    Add();
    publish(Lock, "cell", "0");
    return emit("done = true;\n}\n}");
  case 1:
    emit("uint ticket = atomic_inc(&$0[cell + $1]);", {Lock.Words, CellCount});
    spinWhile(poll(Word) + " != ticket");
    Add();
    return publish(Lock, "cell", "ticket + 1");
  case 2:
    // Two locks, in either order. Whoever misses the second lets go of the first.
    emit("for (const int one = cell + $0 * (i & 1), other = 2 * cell + $0 - one;;) {", {CellCount});
    spinWhile("atomic_xchg(&" + Lock.Words + "[one], 1) != 0");
    emit("if (atomic_xchg(&$0[other], 1) == 0) break;", {Lock.Words});
    publish(Lock, "one", "0");
    emit("}");
    Add();
    publish(Lock, fill("cell + $0", {CellCount}), "0");
    return publish(Lock, "cell", "0");
  case 3:
    emit("do {");
    spinWhile(poll(Word) + " != 0");
    emit("} while (!($0));", {TryToTake});
    break;
  default: spinWhile("!(" + TryToTake + ")");
  }
  Add();
  publish(Lock, "cell", "0");
}

bool Writer::lock() {
  if (Here.Loops > 1)
    return false;
  note("lock");
  const bool IsLocal = maySynchronize() && Here.Complete && Dice.chance(35);
  const Channel Lock = newChannel(IsLocal);
  if (IsLocal) {
    if (Here.InCycle)
      barrier();
    emit("for (int k = lid; k < $2; k += lsize) $0[k] = $1[k] = 0;", {Lock.Words, Lock.Data, 2 * CellCount});
    barrier();
  }
  const Text Sum = fresh("telescope");
  Parameters += fill("global uint *$0,\n", {Sum});
  emit("{\nconst int cell = $0;\nuint step = $1, old = 0;",
       {Dice.chance(40) ? "0" : below(CellCount, anySpread()), value(UInt, anySpread(), 1)});
  addUnderLock(Lock);
  if (maySynchronize() && Dice.chance(50)) {
    note("value from under a lock, past a barrier");
    barrier();
    if (Dice.chance(50)) {
      // What is made of the value later is no more uniform than it was.
      const Text Key = input(UInt) + "[a]";
      emit("old ^= $0;", {Key});
      barrier("CLK_GLOBAL_MEM_FENCE");
      emit("old ^= $0;", {Key});
    }
  }
  // As with atomics, the steps of a cell join up in any order.
  emit("atomic_add($0, (old + step) * (old + step) - old * old);\n}", {Sum});
  if (IsLocal) {
    barrier();
    declare(UInt, Spread::Varying, fill("$0[$1]", {Lock.Data, below(CellCount, anySpread())}));
  }
  return true;
}

/// Each work-item waits for one other of its group, along paths that have no cycle.
bool Writer::flags() {
  if (!Style.ObservesGroups || !Here.Convergent || !Here.Complete || Here.InCycle)
    return false;
  note("flags within a group");
  const bool IsLocal = maySynchronize() && Dice.chance(50);
  const Channel Flags = newChannel(IsLocal);
  if (IsLocal) {
    emit("$0[lid] = 0;", {Flags.Words});
    barrier();
  }
  const Text Own = declare(UInt, Spread::Varying, value(UInt, Spread::Varying, 1));
  emit("{\nconst int first = $0, other = $1;\nif (other != lid && other >= 0 && other < lsize) {",
       {IsLocal ? "0" : fill("group * $0", {int{MaxGroupSize}}),
        Dice.pick({"lid + 1", "(int)lid - 1", "lid + 1 + 3 * a", "lsize - 1", "lid / 2", "2 * lid + 1", "lid | 5"})});
  spinWhile(poll(Flags.Words + "[first + other]") + " == 0");
  emit("mem_fence($2);\n$0 += 3 * $1[first + other];\n}\n$1[first + lid] = $0;", {Own, Flags.Data, Flags.Fence});
  publish(Flags, "first + lid", "1");
  emit("}");
  return true;
}

/// A scan across groups. Each has two places: for its own part, and for the sum up to it. Its signal says which are
/// there. This comes before the guard, since every group must take part.
void Writer::lookBack() {
  note("look-back");
  const Channel Sums = newChannel(/*IsLocal=*/false);
  Parameters += "int looks_back,\n";
  const Text Leader = Dice.pick({"lid == 0", "lid == lsize - 1"});
  emit("{\nconst uint part = $0 + group;\nuint before = 0;", {value(UInt, Spread::Uniform, 1)});
  const bool PublishesPart = Dice.chance(60), Shares = Style.UsesBarriers && Dice.chance(70);
  if (PublishesPart) {
    emit("if ($0) {\n$1[2 * group] = part;", {Leader, Sums.Data});
    publish(Sums, "group", "1");
    emit("}");
  }
  const Text Cell = fresh("cell"), Poll = poll(Sums.Words + "[back]");
  if (Shares)
    Setup += fill("local uint $0;\n", {Cell});
  const bool PollsAroundBarrier = Shares && Dice.chance(40), LeaderAlone = Shares && !PollsAroundBarrier;
  emit("if ($0) {\nfor (int back = group - 1; back >= 0; --back) {\nuint state = 0;", {LeaderAlone ? Leader : "true"});
  if (PollsAroundBarrier) {
    note("barrier in a loop that waits");
    emit("do {\nif ($0) $1 = $2;\nmem_fence($3);", {Leader, Cell, Poll, Sums.Fence});
    emit("barrier(CLK_LOCAL_MEM_FENCE | $1);\nstate = $0;\nbarrier(CLK_LOCAL_MEM_FENCE);\n} while (state == 0);",
         {Cell, Sums.Fence});
  } else {
    spinWhile("(state = " + Poll + ") == 0");
  }
  emit("mem_fence($1);\nbefore += $0[2 * back + state - 1];\nif (state == 2) break;\n}\n}", {Sums.Data, Sums.Fence});
  emit("if ($0) {\n$1[2 * group + 1] = before + part;", {Leader, Sums.Data});
  publish(Sums, "group", "2");
  emit("}");
  if (LeaderAlone)
    emit("if ($0) $1 = before;\nbarrier(CLK_LOCAL_MEM_FENCE);\nbefore = $1;", {Leader, Cell});
  emit("acc += before;\n}");
}

} // namespace weft::differential
