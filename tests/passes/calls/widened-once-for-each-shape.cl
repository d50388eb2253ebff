// Four calls with two shapes of arguments give two functions. An index that keeps its stride gives a dense load.
// RUN: %avx2 --schedule=width=8,inline=0 --disable=all-lanes-on --emit=ir | FileCheck %s --implicit-check-not=@chain
// RUN: %avx2 --schedule=width=8,inline=0 --explain | FileCheck %s --check-prefix=EXPLAIN
// RUN: %avx2 --schedule=width=8,inline=0 --disable=calls --emit=ir | FileCheck %s --check-prefix=OFF
// CHECK-COUNT-2: call fastcc { <8 x float> } @chain.{{.*}}.us1u(
// CHECK-COUNT-2: call fastcc { <8 x float> } @chain.{{.*}}.us1v(
// CHECK: define internal fastcc { <8 x float> } @chain.{{.*}}.us1u(
// CHECK: define internal fastcc { <8 x float> } @chain.{{.*}}.us1v(
// OFF-NOT: @chain
// OFF: @weft_entry
float chain(global const float *in, size_t at, float x) {
  // EXPLAIN: .cl:[[@LINE+1]]:{{.*}} dense load
  const float y = in[at];
#define FOUR x = x * y + 1, x = x * x - y, x = x / y + 2, x = x * y - x
  FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR, FOUR;
  return x;
}

kernel void k(global float *out, global const float *in, float a, float b) {
  const size_t id = get_global_id(0);
  const float first = chain(in, id, a) + chain(in, id + 1, b);
  out[id] = chain(in, id, chain(in, id + 2, first));
}
