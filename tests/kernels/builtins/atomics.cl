// RUN: each-width run-kernels %s --print=6 1000/1 1000/30 | FileCheck %s
#include "../expect.h"

#define AT(T, INDEX) (global atomic_##T *)(output + INDEX)

// The last of all work-items sees what the others did before they signed off, and turns it into ints.
// CHECK-DAG: contended 1000/1: 1000 249750 -999 999 1000 1
// CHECK-DAG: contended 1000/30: 1000 249750 -999 999 1000 1
TEST(contended) {
  atomic_fetch_add_explicit(AT(float, 10), id * 0.5f, memory_order_relaxed);
  atomic_fetch_min(AT(double, 12), -id);
  atomic_fetch_max_explicit(AT(half, 14), id, memory_order_acq_rel, memory_scope_all_devices);
  long seen = 0;
  while (!atomic_compare_exchange_weak(AT(long, 16), &seen, seen + (1l << 33)))
    ;
  if (!atomic_flag_test_and_set(AT(flag, 18)))
    atomic_fetch_add(AT(int, 5), 1);

  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  const int arrival = atomic_fetch_add_explicit(AT(int, 0), 1, memory_order_acq_rel);
  EXPECT_TRUE(arrival < get_global_size(0));
  if (arrival == get_global_size(0) - 1) {
    output[1] = atomic_load(AT(float, 10));
    output[2] = atomic_load(AT(double, 12));
    output[3] = atomic_load(AT(half, 14));
    output[4] = atomic_load(AT(long, 16)) >> 33;
  }
}

// The order, the scope and the address space all differ between neighbours.
TEST(nothing_constant) {
  const memory_order order = id % 2 ? memory_order_relaxed : memory_order_seq_cst;
  const memory_scope scope = id % 3 ? memory_scope_work_group : memory_scope_device;
  atomic_uint *mine = id % 5 ? (atomic_uint *)shared + LOCAL_ID : (atomic_uint *)output + 100 + id;
  atomic_init(mine, 7);
  EXPECT(atomic_exchange_explicit(mine, id, order, scope), 7);
  EXPECT(atomic_fetch_xor_explicit(mine, 1, order, scope), id);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, order, scope);

  uint expected = id;
  EXPECT_TRUE(!atomic_compare_exchange_strong_explicit(mine, &expected, 0, order, memory_order_relaxed, scope));
  EXPECT(expected, id ^ 1);
  atomic_store_explicit(mine, 3, order, scope);
  EXPECT(atomic_load_explicit(mine, order, scope), 3);
  EXPECT(atomic_fetch_or(mine, 6), 3);
  EXPECT(atomic_fetch_and(mine, 13), 7);
  EXPECT(atomic_load(mine), 5);
  atomic_flag_clear_explicit((atomic_flag *)mine, order, scope);
  EXPECT_TRUE(!atomic_flag_test_and_set_explicit((atomic_flag *)mine, order, scope));
  EXPECT_TRUE(atomic_flag_test_and_set((atomic_flag *)mine));
}

TEST(halves) {
  local atomic_half *mine = (local atomic_half *)shared + LOCAL_ID;
  atomic_store(mine, (half)id);
  EXPECT(atomic_fetch_sub(mine, (half)0.5), id);
  EXPECT(atomic_exchange(mine, (half)NAN), id - 0.5);
  atomic_fetch_min(mine, (half)2);
  EXPECT(atomic_load(mine), 2);
}
