// Calls that stay calls, and loops that leave their lanes, keep their meaning.
// RUN: env WEFT_SCHEDULE=inline=0 each-width run-kernels %s 19 38/19
// RUN: env WEFT_SCHEDULE=inline=0,loops=alone/alone/alone/alone each-width run-kernels %s 19
// RUN: env WEFT_SCHEDULE=loops=along/along/along/along each-width run-kernels %s -gline-tables-only 19
#include "../expect.h"

// Gives x back, in enough code to make its user a routine.
#define TWICE(x) x = (x ^ zero) * (zero + 1) - (x & zero), x = (x + zero) / (zero + 1) | (zero << 1)
#define PADDED(x) TWICE(x), TWICE(x), TWICE(x), TWICE(x)

typedef union {
  struct {
    char tag;
    int number;
  };
  uchar bytes[8];
} Cell;

static void add_both(private int *first, private int *second, int zero) {
  int one = 1;
  PADDED(one);
  *first += one;
  *second += *first;
}

TEST(two_pointers_to_one_variable) {
  int a = id, pair[2] = {id, 10};
  add_both(&a, &a, counting[0]);
  EXPECT(a, 2 * id + 2);
  add_both(&pair[0], &pair[id & 1], counting[0]);
  EXPECT(pair[0], id & 1 ? id + 1 : 2 * id + 2);
  EXPECT(pair[1], id & 1 ? id + 11 : 10);
}

static int swap_padding(private Cell *cell, int zero) {
  int old = cell->bytes[2];
  PADDED(old);
  cell->bytes[3] = old + 1;
  return old;
}

TEST(padding_of_a_union_is_data) {
  Cell cell = {.bytes = {0, 1, id, 3, 4, 5, 6, 7}};
  EXPECT(swap_padding(&cell, counting[0]), id);
  EXPECT(cell.bytes[1] + cell.bytes[3] + cell.bytes[7], id + 9);
}

static int4 store_unless_odd(global int *output, int4 v, int zero) {
  int id = get_global_id(0);
  PADDED(id);
  if (id & 1)
    return v.wzyx;
  output[id] += v.x;
  return v + id;
}

TEST(inactive_lanes_stay_out) {
  int4 v = (int4)(1, 2, 3, 4);
  if (id % 3 == 0)
    v = store_unless_odd(output, v, counting[0]);
  EXPECT(v.x, id % 3 ? 1 : id & 1 ? 4 : 1 + id);
  EXPECT(output[id], id % 6 == 0);
}

static int sum_of_table(private const int *table, int count, int zero) {
  int own[40], sum = 0;
  for (int i = 0; i < 40; i++)
    own[(i + count) % 40] = table[i];
  for (int i = 0; i < count; i++)
    sum += own[(i + count) % 40];
  PADDED(sum);
  return sum;
}

TEST(arrays_on_both_sides) {
  int table[200];
  for (int i = 0; i < 200 + counting[0]; i++)
    table[i] = i + id;
  EXPECT(sum_of_table(table, id, counting[0]), id * (id - 1) / 2 + id * id);
  EXPECT(sum_of_table(table + id, 2, counting[0]), 4 * id + 1);
}

kernel void loop_over_local_variable(global Verdict *verdicts, MEMORY_PARAMETERS) {
  local int cells[64];
  Verdict own = {0};
  __private Verdict *verdict = &own;
  const int place = get_local_id(0);
  cells[place] = place;
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0, last = -1;
  for (int i = 0; i <= place; i++) {
    if (cells[i] == 12)
      break;
    sum += last = cells[i];
  }
  EXPECT(last, min(place, 11));
  EXPECT(sum, last * (last + 1) / 2);
  verdicts[get_global_id(0)] = own;
}
