// Cycles with many entries, loops with many exits, and more live values than a call between pieces takes.
// RUN: each-width run-kernels %s 67/30
#include "../expect.h"

#define DIGITS(X, A) X(A, 0) X(A, 1) X(A, 2) X(A, 3) X(A, 4) X(A, 5) X(A, 6)
#define EACH(X) DIGITS(X, 0) DIGITS(X, 1) DIGITS(X, 2) DIGITS(X, 3) DIGITS(X, 4) DIGITS(X, 5) DIGITS(X, 6)

#define STATE(A, B)                                                                                                    \
  state##A##B : sum = sum * 33 + 7 * A + B;                                                                            \
  if (--fuel == 0)                                                                                                     \
    return sum / (7 * A + B + 1) + counting[A];                                                                        \
  if (sum & 32)                                                                                                        \
    goto state##B##A;

static uint run_machine(uint sum, int fuel, const global int *counting) {
  for (;;) {
    EACH(STATE)
  }
}

TEST(machine) {
  uint sum = id, state = 0;
  for (int fuel = 3 * id + 1;; state = sum & 32 ? state % 7 * 7 + state / 7 : (state + 1) % 49) {
    sum = sum * 33 + state;
    if (--fuel == 0)
      break;
  }
  EXPECT(run_machine(id, 3 * id + 1, counting), sum / (state + 1) + state / 7);
}

#define SEARCH(A, B)                                                                                                   \
  for (int step = 0; step <= (sum & 3); ++step)                                                                        \
    if (--fuel == 0)                                                                                                   \
      return sum / (7 * A + B + 1) + counting[step];                                                                   \
  sum = sum * 33 + 7 * A + B;

static uint run_searches(uint sum, int fuel, const global int *counting) {
  for (;;) {
    EACH(SEARCH)
  }
}

TEST(exits_from_inner_loops) {
  uint sum = id, search = 0, fuel = 5 * id;
  for (; fuel > (sum & 3); search = (search + 1) % 49) {
    fuel -= (sum & 3) + 1;
    sum = sum * 33 + search;
  }
  EXPECT(run_searches(id, 5 * id + 1, counting), sum / (search + 1) + fuel);
}

#define ROW(X, A, B) X(A, B, 0) X(A, B, 1) X(A, B, 2) X(A, B, 3) X(A, B, 4) X(A, B, 5) X(A, B, 6)
#define LOAD(A, B, C) uint value##A##B##C = counting[49 * A + 7 * B + C] + id;
#define MIX(A, B, C) sum = value##A##B##C += sum >> 1;
#define LOAD_ROW(A, B) ROW(LOAD, A, B)
#define MIX_ROW(A, B) ROW(MIX, A, B)

TEST(live_values) {
  uint sum = 0, expected = 0, values[343];
  EACH(LOAD_ROW)
  for (int round = 0; round < id % 4; ++round) {
    EACH(MIX_ROW)
  }
  for (int i = 0; i < 343 * (id % 4); ++i)
    expected = values[i % 343] = (i < 343 ? i + id : values[i % 343]) + (expected >> 1);
  EXPECT(sum, expected);
}
