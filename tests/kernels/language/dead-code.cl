// What a kernel cannot reach need not exist, however it is built.
// RUN: run-kernels %s 19/8
// RUN: weft build -cl-std=CL3.0 -g %s
// RUN: env WEFT_CHECK=all weft build -cl-std=CL3.0 %s
#include "../expect.h"

int trace(int value);
extern constant int Missing[];

typedef struct {
  int level;
} Options;

static int traced(const Options *options, int value) { return options->level > 1 ? trace(value) : value + 1; }

TEST(behind_a_variable) {
  int loud = 0, value = id;
  if (loud)
    value = trace(Missing[id]);
  for (int round = 0; round < loud; ++round)
    __asm__("mov.u32 %0, %%laneid;" : "=r"(value));
  EXPECT(value, id);
}

TEST(behind_an_argument) {
  const Options quiet = {1};
  EXPECT(traced(&quiet, id), id + 1);
}

TEST(behind_a_table) {
  int loud[2] = {0, 0}, value = id;
  for (int stage = 0; stage < 2; ++stage)
    if (loud[stage])
      value = trace(stage);
  EXPECT(value, id);
}
