// Operations that combine the values of many work-items, in ways that do not depend on their order.
#include "generator/Writer.h"

namespace weft::differential {
namespace {

constexpr int CounterCount = 8;
constexpr const char *Folds[] = {"reduce", "scan_inclusive", "scan_exclusive"};
constexpr const char *Operations[] = {"add", "add", "min", "max"};

} // namespace

/// Floats are small integers, so that their sum is exact in any order.
Text Writer::exactOperand(Type T) {
  const Spread S = Dice.chance(85) ? Spread::Varying : Spread::Uniform;
  return T.isFloat() ? convert(value(Char, S, 1), Char, T) : value(T, S, 1);
}

bool Writer::groupCollective() {
  if (!maySynchronize() || !Here.Complete || !Style.IsVersion2)
    return false;
  note("work-group collective");
  const Type T = Dice.pick({Int, UInt, Long, ULong, Float, Double});
  if (Dice.chance(15)) {
    declare(Int, Spread::Uniform,
            fill("work_group_$0$1 != 0", {Dice.pick({"any", "all"}), "(" + idTest(anySpread()) + ")"}));
  } else if (Dice.chance(25)) {
    Text Source;
    for (int D = 0; D < Style.Dimensions; ++D)
      Source += ", " + below(fill("get_local_size($0)", {D}), Spread::Uniform);
    declare(T, Spread::Uniform, fill("work_group_broadcast($0$1)", {exactOperand(T), Source}));
  } else {
    const Text Fold = Dice.pick(Folds);
    declare(T, Fold == "reduce" ? Spread::Uniform : Spread::Varying,
            fill("work_group_$0_$1($2)", {Fold, Dice.pick(Operations), exactOperand(T)}));
  }
  return true;
}

bool Writer::subGroupOperation() {
  if (!Here.Convergent || !Here.Complete)
    return false;
  note("sub-group operation");
  const Type T = anyType().element();
  const Text Operand = exactOperand(T);
  switch (Dice.below(7)) {
  case 0:
    declare(Int, Spread::Varying, fill("sub_group_$0($1) != 0", {Dice.pick({"any", "all"}), idTest(anySpread())}));
    break;
  case 1:
    declare(T, Spread::Varying,
            fill("sub_group_broadcast($0, $1)", {Operand, below("get_sub_group_size()", Spread::Uniform)}));
    break;
  case 2:
    declare(T, Spread::Varying,
            fill("sub_group_shuffle($0, $1)", {Operand, below("get_sub_group_size()", anySpread())}));
    break;
  case 3: {
    note("sub-group barrier");
    const Tile Through = newTile(T);
    emit("$0[lid] = $1;\nsub_group_barrier(CLK_LOCAL_MEM_FENCE);", {Through.Name, Operand});
    declare(
        T, Spread::Varying,
        fill("$0[lid - get_sub_group_local_id() + $1]", {Through.Name, below("get_sub_group_size()", anySpread())}));
    emit("sub_group_barrier(CLK_LOCAL_MEM_FENCE);");
    break;
  }
  default: declare(T, Spread::Varying, fill("sub_group_$0_$1($2)", {Dice.pick(Folds), Dice.pick(Operations), Operand}));
  }
  return true;
}

/// In an irreducible cycle nothing says which lanes are together.
bool Writer::divergentSubGroupOperation() {
  if (!Here.Reducible)
    return false;
  note(Here.Convergent && Here.Complete ? Construct("sub-group operation") : "divergent sub-group operation");
  if (Dice.chance(30)) {
    declare(UInt, Spread::Varying,
            fill(Dice.pick({"sub_group_ballot($0).s0", "sub_group_elect() != 0", "sub_group_non_uniform_all($0) != 0",
                            "sub_group_non_uniform_any($0) != 0"}),
                 {idTest(anySpread())}));
    return true;
  }
  const Type T = anyType().element();
  const char *Operation =
      T.isFloat() || Dice.chance(50) ? Dice.pick(Operations) : Dice.pick({"mul", "and", "or", "xor"});
  declare(T, Spread::Varying,
          fill(Dice.pick({"sub_group_non_uniform_$1_$2($0)", "sub_group_non_uniform_$1_$2($0)",
                          "sub_group_broadcast_first($0)", "sub_group_clustered_reduce_$2($0, $3)"}),
               {exactOperand(T), Dice.pick(Folds), Operation, Dice.pick({1, 2, 4, 8})}));
  return true;
}

void Writer::atomicUpdate(Type T, const Text &Counters) {
  const char *Prefix = T.Bits == 64 ? "atom" : "atomic";
  const Text Address =
      fill("&$0[$1]", {Counters, below(CounterCount, Dice.chance(55) ? Spread::Uniform : Spread::Varying)});
  const Text Operand = value(T, anySpread(), 1);
  const Text Operation = Dice.pick({"add", "add", "add", "sub", "min", "max", "and", "or", "xor"});
  if (Dice.chance(10))
    return emit("$0_$1($2);", {Prefix, Dice.pick({"inc", "dec"}), Address});
  if (Dice.chance(10))
    return emit("for ($0 seen = 0, guess = 1; seen != guess;) { guess = seen; seen = $1_cmpxchg($2, guess, $3); }",
                {T, Prefix, Address, wrapping(T, "+", "guess", Operand)});
  if (Dice.chance(50))
    return emit("$0_$1($2, $3);", {Prefix, Operation, Address, Operand});

  // Whatever the order, the steps of a counter join up, so the differences of a function over them add up alike.
  note("atomic with its result used");
  const Text Sum = fresh("telescope");
  Parameters += fill("global uint *$0,\n", {Sum});
  const Text New = Operation == "min" || Operation == "max" ? Operation + "(old, step)"
                                                            : wrapping(T,
                                                                       Operation == "add"   ? "+"
                                                                       : Operation == "sub" ? "-"
                                                                       : Operation == "and" ? "&"
                                                                       : Operation == "or"  ? "|"
                                                                                            : "^",
                                                                       "old", "step");
  emit("{\n$0 step = $1;\n$0 old = $2_$3($4, step);", {T, Operand, Prefix, Operation, Address});
  emit("atomic_add($0, (uint)$1 * (uint)$1 - (uint)old * (uint)old);\n}", {Sum, New});
}

bool Writer::globalAtomic() {
  note("global atomic");
  const Type T = Dice.pick({Int, UInt, UInt, Long, ULong});
  const Text Counters = fresh("counters");
  Parameters += fill("global $0 *$1,\n", {T, Counters});
  if (Dice.chance(80)) {
    atomicUpdate(T, Counters);
  } else {
    // On a work-item's own element any operation is in order.
    note("atomic with its result used");
    declare(T, Spread::Varying,
            fill("$0_$1(&$2[i], $3)", {T.Bits == 64 ? "atom" : "atomic", Dice.pick({"add", "xchg", "min"}), Counters,
                                       leaf(T, anySpread())}));
  }
  return true;
}

bool Writer::localAtomic() {
  if (!maySynchronize() || !Here.Complete)
    return false;
  note("local atomic");
  const Tile Counters = newTile(Dice.pick({Int, UInt, UInt, ULong}));
  if (Here.InCycle)
    barrier();
  emit("for (int k = lid; k < $0; k += lsize) $1[k] = $2;", {CounterCount, Counters.Name, literal(Counters.T)});
  barrier();
  emit(Dice.pick({"{", "if ($0) {", "for (int k = 0; k < $1; ++k) {"}),
       {condition(anySpread(), 0), small(anySpread())});
  atomicUpdate(Counters.T, Counters.Name);
  emit("}");
  barrier();
  declare(Counters.T, Spread::Varying, fill("$0[$1]", {Counters.Name, below(CounterCount, anySpread())}));
  return true;
}

} // namespace weft::differential
