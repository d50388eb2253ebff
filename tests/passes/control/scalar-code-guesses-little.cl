// One work-item at a time, a choice by data is no branch, and a switch is one jump.
// RUN: %avx2 --vector-width=1 --emit=asm --kernel=bounds | FileCheck %s --implicit-check-not=vucomiss
// RUN: %avx2 --vector-width=1 --emit=ir --kernel=merge | FileCheck %s --check-prefix=MERGE
// RUN: %avx2 --vector-width=1 --emit=ir --kernel=cases | FileCheck %s --check-prefix=CASES
// CHECK: vblendvps
kernel void bounds(global float *out, global const float *in) {
  global const float *own = in + 4 * get_global_id(0);
  out[get_global_id(0)] = fmin(fmin(own[0], own[1]), fmax(own[2], own[3])) + fmax(own[0], own[1]);
}

// MERGE: select i1 {{.*}} !unpredictable
kernel void merge(global int *out, global const int *in, int left, int right, int end) {
  for (int at = 0; at < end; ++at)
    if (in[left] <= in[right])
      out[at] = in[left++];
    else
      out[at] = in[right++];
}

// CASES: switch i32
// CASES-COUNT-5: i32 {{[0-4]}}, label
kernel void cases(global int *out, global const int *in) {
  switch (in[get_global_id(0)]) {
  case 0: out[5] = 1; break;
  case 1: out[6] += 2; break;
  case 2: out[7] *= 3; break;
  case 3: out[8] ^= 4; break;
  case 4: out[9] <<= 5; break;
  }
}
