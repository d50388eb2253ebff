// Recursive functions run, and the work-items of one vector may be at different depths.
// RUN: each-width run-kernels %s 3/1 67/30
// RUN: env WEFT_BUILD_OPTIONS=-g run-kernels %s 67/30
// RUN: weft run --check -- run-kernels %s 67/30
// RUN: weft run --reference -- run-kernels %s 67/30
#include "../expect.h"

static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

TEST(fibonacci) {
  int low = 0, high = 1;
  for (int i = 0; i < id % 13; ++i) {
    high += low;
    low = high - low;
  }
  EXPECT(fib(id % 13), low);
  EXPECT(fib(fib(5) + 5), 55);
}

static float halves(int n, long step);
static long wholes(int n) { return n == 0 ? 0 : n + (long)(2 * halves(n - 1, 1)); }
static float halves(int n, long step) { return n == 0 ? 0 : 0.5f * (n + wholes(n - step)); }

TEST(mutual) {
  EXPECT(wholes(id), (long)id * (id + 1) / 2);
  EXPECT(halves(id, 1), id * (id + 1) / 4.0f);
}

// Each level adds to an array of its caller. The tree is implicit, and `values` has a number for each node.
static void count_residues(const global int *values, int node, int nodes, private int *totals) {
  if (node >= nodes)
    return;
  int own[3] = {0, 0, 0};
  own[values[node] % 3] = 1;
  for (int child = 1; child <= 2; ++child)
    count_residues(values, 2 * node + child, nodes, own);
  for (int i = 0; i < 3; ++i)
    totals[i] += own[i];
}

TEST(tree_walk) {
  int totals[3] = {0, 0, 0};
  count_residues(counting, 0, id, totals);
  for (int i = 0; i < 3; ++i)
    EXPECT(totals[i], (id + 2 - i) / 3);
}

static void sort(private int *numbers, int count) {
  if (count < 2)
    return;
  int smaller = 0;
  for (int i = 0; i < count; ++i)
    if (numbers[i] <= numbers[count - 1]) {
      const int moved = numbers[i];
      numbers[i] = numbers[smaller];
      numbers[smaller++] = moved;
    }
  sort(numbers, smaller - 1);
  sort(numbers + smaller, count - smaller);
}

TEST(quicksort) {
  int numbers[31];
  for (int i = 0; i < 31; ++i)
    numbers[i] = (i * (id % 30 + 1) + id) % 31;
  sort(numbers, 31);
  for (int i = 0; i < 31; ++i)
    EXPECT(numbers[i], i);
}

typedef struct {
  int left;
  float4 sum;
  char padding[40];
} Work;

static Work finish(Work work) {
  if (work.left-- == 0)
    return work;
  work.sum += (float4)(1, 2, 3, 4);
  Work done = finish(work);
  done.left += work.left;
  return done;
}

TEST(structs_by_value) {
  const Work work = {id};
  const Work done = finish(work);
  EXPECT(work.left, id);
  EXPECT(done.left, id * (id - 1) / 2 - 1);
  EXPECT(done.sum, id, 2 * id, 3 * id, 4 * id);
}

static int sum_of_odd(int n) {
  int odd;
  if (n & 1)
    odd = n;
  const int rest = n ? sum_of_odd(n - 1) : 0;
  return n & 1 ? rest + odd : rest;
}

TEST(variable_without_a_value) { EXPECT(sum_of_odd(id), (id + 1) / 2 * ((id + 1) / 2)); }

static int swapped(int a, int b, int n) { return n ? swapped(b, a, n - 1) : a - b + fib(3); }

TEST(arguments_change_places) { EXPECT(swapped(id, 100, id), (id & 1 ? 100 - id : id - 100) + 2); }

static int add_up(local int *numbers, int count) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (count == 1)
    return numbers[0];
  const int own = get_local_id(0), kept = (count + 1) / 2;
  if (own + kept < count)
    numbers[own] += numbers[own + kept];
  const int sum = add_up(numbers, kept);
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum + own;
}

TEST(barriers) {
  const int size = get_local_size(0), own = get_local_id(0);
  shared[own] = own;
  EXPECT(add_up(shared, size), size * (size - 1) / 2 + own * (32 - clz(size - 1)));
}

static int spread(int value, int n) { return n ? sub_group_reduce_max(spread(value + 1, n - 1)) + 1 : value; }

TEST(sub_groups) { EXPECT(spread(get_sub_group_local_id(), 3), (int)get_sub_group_size() + 5); }
