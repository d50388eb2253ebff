// RUN: each-width run-kernels %s --print=12 1000/1 1000/30 | FileCheck %s
#include "../expect.h"

// CHECK-DAG: contended 1000/1: 499500 -1000 -999 999 -1 1000 1000 0 -2000 999 0 1000
// CHECK-DAG: contended 1000/30: 499500 -1000 -999 999 -1 1000 1000 0 -2000 999 0 1000
TEST(contended) {
  atomic_add(output, id);
  atomic_dec(output + 1);
  atomic_min(output + 2, -id);
  atom_max((global uint *)output + 3, id);
  atomic_or(output + 4, 1 << id % 32);
  atomic_xor(output + 5, id + 1);
  for (int seen = 0, before; (before = atomic_cmpxchg(output + 6, seen, seen + 1)) != seen;)
    seen = before;
  atom_add((global long *)(output + 8), (1l << 32) - 2);

  // Each ticket is drawn once.
  const int ticket = atomic_inc(output + 11);
  EXPECT(atomic_xchg(output + 100 + ticket, 1), 0);
}

TEST(previous_values) {
  local int *mine = shared + LOCAL_ID;
  *mine = id;
  EXPECT(atomic_sub(mine, 3), id);
  EXPECT(atomic_and(mine, 0xF0), id - 3);
  EXPECT(atomic_cmpxchg(mine, 1, 5), (id - 3) & 0xF0);
  EXPECT(atomic_min((local uint *)mine, UINT_MAX), (id - 3) & 0xF0);
  EXPECT(atomic_xchg((local float *)mine, 1.5f), as_float((id - 3) & 0xF0));
  EXPECT(*mine, as_int(1.5f));

  global ulong *wide = (global ulong *)output + 100 + id;
  EXPECT(atom_dec(wide), 0);
  EXPECT(atom_cmpxchg(wide, ULONG_MAX, 1ul << 40), ULONG_MAX);
  EXPECT(*wide, 1ul << 40);
}

// Some lanes exchange on one object. What each takes out and what is left add up to what all put in.
TEST(exchanges_lose_nothing) {
  local int *object = shared, *balance = shared + 1;
  global long *wide = (global long *)output + 100 + get_group_id(0);
  if (LOCAL_ID == 0)
    *object = *balance = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id % 3 != 1) {
    atomic_add(balance, atomic_xchg(object, id + 1) - (id + 1));
    atomic_add(balance, (int)atom_xchg(wide, 7l * id) - 7 * id);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  EXPECT(*balance + *object + (int)*wide, 0);
}

TEST(one_comparison_wins) {
  global int *object = output + 100 + get_group_id(0);
  if (LOCAL_ID == 0)
    *shared = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const bool competes = LOCAL_ID % 4 == 1 || GROUP_ITEMS == 1;
  const int found = competes ? atomic_cmpxchg(object, 0, id + 1) : -1;
  const int found_locally = competes ? atomic_cmpxchg(shared, 0, id + 1) : -1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  EXPECT(found, !competes ? -1 : *object == id + 1 ? 0 : *object);
  EXPECT(found_locally, !competes ? -1 : *shared == id + 1 ? 0 : *shared);
  EXPECT_TRUE(*object != 0 && *shared != 0);
}
