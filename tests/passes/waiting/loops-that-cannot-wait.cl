// Loops that end by themselves cost nothing, whatever atomics they have.
// RUN: %avx2 --explain -cl-std=CL3.0 | FileCheck %s --implicit-check-not='may wait' --implicit-check-not='width 1,'
// CHECK-COUNT-7: groups are dissolved

#define HEAVY(X) exp(sin(X) * (X))

static void add(volatile global float *sum, float term) {
  union {
    uint bits;
    float value;
  } next, expected, current;
  current.value = *sum;
  do {
    expected.value = current.value;
    next.value = expected.value + term;
    current.bits = atomic_cmpxchg((volatile global uint *)sum, expected.bits, next.bits);
  } while (current.bits != expected.bits);
}

kernel void adds_twice(global float *sums, global const float *in) {
  const int i = get_global_id(0);
  add(sums + i, HEAVY(in[i]));
  add(sums + i, HEAVY(in[i] + 1));
}

kernel void reads_again(volatile global int *sums, global const float *in) {
  const int i = get_global_id(0);
  const float term = HEAVY(in[i]);
  int old;
  do
    old = sums[i];
  while (atomic_cmpxchg(sums + i, old, as_int(as_float(old) + term)) != old);
}

kernel void with_c11(global atomic_float *products, global const float *in) {
  const int i = get_global_id(0);
  const float factor = HEAVY(in[i]);
  float old = atomic_load(products + i);
  while (!atomic_compare_exchange_weak(products + i, &old, old * factor)) {
  }
}

kernel void gives_up_early(global int *least, global const float *in) {
  const int i = get_global_id(0);
  const float own = HEAVY(in[i]);
  for (int old = least[i]; own < as_float(old);) {
    const int found = atomic_cmpxchg(least + i, old, as_int(own));
    if (found == old)
      break;
    old = found;
  }
}

kernel void assigns_in_the_test(global int *sums, global const float *in) {
  const int i = get_global_id(0);
  const float term = HEAVY(in[i]);
  int old = sums[i], found;
  while ((found = atomic_cmpxchg(sums + i, old, as_int(as_float(old) + term))) != old)
    old = found;
}

kernel void appends(global int *count, global float *out, global const float *in, global const int *length) {
  for (int k = 0; k < *length; ++k)
    out[atomic_inc(count)] = HEAVY(in[get_global_id(0) + k]);
}

kernel void counts_down(volatile global float *x, int n) {
  while (n--)
    x[get_global_id(0)] = HEAVY(x[get_global_id(0)]);
}
