// A literal 0 is the null queue wherever Clang accepts it. The runner makes no default queue.
// RUN: run-kernels %s 3
#include "../expect.h"

static queue_t none(void) { return 0; }

static int is_null(queue_t queue) { return queue == 0; }

TEST(zero_is_the_null_queue) {
  queue_t queue = 0;
  queue = 0;
  EXPECT_TRUE(queue == CLK_NULL_QUEUE);
  EXPECT_TRUE(none() == CLK_NULL_QUEUE);
  EXPECT(is_null(0), 1);
  const queue_t several[2] = {0, queue};
  EXPECT(is_null(several[0]), 1);
  EXPECT(0 != get_default_queue(), 0);
}
