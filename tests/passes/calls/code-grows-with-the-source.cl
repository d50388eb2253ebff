// The leaf has too many copies to inline. A function with a barrier is inlined all the same.
// RUN: %avx2 --emit=lowered | FileCheck %s --implicit-check-not='define {{.*}}@shared'
// RUN: %avx2 --emit=ir | awk 'END { exit NR > 3000 }'
// CHECK: define {{.*}} @k(
// CHECK: call {{.*}} @level4.routine
#define EIGHT(F) x = F(F(F(F(F(F(F(F(x))))))))
uint leaf(uint x) { return (x ^ x >> 15) * 0x2c1b3c6d + 1; }
uint level1(uint x) { return EIGHT(leaf); }
uint level2(uint x) { return EIGHT(level1); }
uint level3(uint x) { return EIGHT(level2), EIGHT(level2); }
uint level4(uint x) { return EIGHT(level3), EIGHT(level3); }

uint shared(uint x) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return EIGHT(level4);
}

kernel void k(global uint *data) { data[get_global_id(0)] = shared(shared(data[get_global_id(0)])); }
