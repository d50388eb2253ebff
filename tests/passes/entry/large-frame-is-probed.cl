// A frame of several pages touches each in turn, so that it cannot step over the guard of its stack.
// RUN: env WEFT_VECTOR_WIDTH=32 %sse42 --emit asm | FileCheck %s
// CHECK: subq $4096, %{{r..}}
kernel void k(global double *a, int rounds) {
  a += get_global_id(0);
  double16 x = vload16(0, a), y = vload16(1, a);
  for (int round = 0; round < rounds; ++round)
    x += y *= x.s123456789abcdef0;
  vstore16(x, 0, a);
}
