// Inlining keeps the meaning of calls.
// RUN: each-width run-kernels %s 19
// RUN: run-kernels %s -g 19
#include "../expect.h"

typedef struct {
  char tag;
  int values[300];
} Record;

static Record bumped(Record copy, int index) {
  copy.values[index] += 1;
  return copy;
}

TEST(structs_are_copied) {
  Record original = {.tag = 5};
  const Record twice = bumped(bumped(original, id), id);
  EXPECT(original.values[id], 0);
  EXPECT(twice.values[id] + twice.tag, 7);
}

// The cycle has two entries, and a constant rules one of them out.
static int enter_cycle(bool at_second, int rounds) {
  int trace = 0;
  if (at_second)
    goto second;
first:
  trace += 1;
second:
  trace += 100;
  if (--rounds > 0)
    goto first;
  return trace;
}

TEST(irreducible_cycle) {
  EXPECT(enter_cycle(false, id + 1), 101 * id + 101);
  EXPECT(enter_cycle(true, id + 1), 101 * id + 100);
}

static int classify(int x) {
  switch (x) {
  case 0:
  case 1: return 10;
  case 2: x = 5; // Falls through.
  default: break;
  }
  for (;; x -= 2)
    if (x < 2)
      return x;
}

TEST(many_returns) {
  EXPECT(classify(1) + classify(2), 11);
  EXPECT(classify(id), id < 2 ? 10 : id == 2 ? 1 : id % 2);
}

static int spin(void) {
  for (;;)
    ;
}

TEST(call_that_never_returns) { EXPECT(counting[id] < 0 ? spin() : 3, 3); }

TEST(null_in_every_space) {
  local int *in_local = NULL;
  const int *as_generic = in_local;
  EXPECT_TRUE(as_generic == NULL && (size_t)in_local == 0);
}
