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
