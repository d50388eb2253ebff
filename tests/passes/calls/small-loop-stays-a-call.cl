// Many copies of even a short loop would compile slowly, and the source asks for none.
// RUN: %avx2 --emit=lowered | FileCheck %s
// CHECK-COUNT-32: call {{.*}} @spin.routine
__attribute__((noinline)) uint spin(uint x) {
  while (x % 4 != 0)
    x = x * 33 + 1;
  return x / 4;
}

#define FOUR(X) spin(spin(spin(spin(X))))
kernel void k(global uint *data) {
  data[get_global_id(0)] = FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(data[get_global_id(0)]))))))));
}
