// Work-items leave both loops in many ways, but those that are left still read one element.
// RUN: %avx2 --schedule=width=8,loops=lanes --explain | FileCheck %s --implicit-check-not=gather
// CHECK: uniform load
#define LEAVE(N)                                                                                                       \
  if ((sum = sum * N + steps[turn + at]) % 64 == N) {                                                                  \
    out[get_global_id(0) + N * turns] = sum / N;                                                                       \
    return;                                                                                                            \
  }
#define FOUR(N) LEAVE(N##1) LEAVE(N##3) LEAVE(N##5) LEAVE(N##7)

kernel void k(global uint *out, global const uint *steps, int turns) {
  uint sum = get_global_id(0);
  for (int turn = 0; turn < turns; ++turn)
    for (int at = 0; at < steps[0]; ++at) {
      FOUR(1) FOUR(2) FOUR(3)
    }
}
