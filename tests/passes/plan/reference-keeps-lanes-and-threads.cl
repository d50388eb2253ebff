// The reference gives up vectors and threads only where a kernel could tell the order.
// RUN: %avx2 --reference --vector-width=8 --explain | FileCheck %s --implicit-check-not="one after another"

// CHECK: counting: width 8
kernel void counting(global uint *counts, global const uint *in) {
  atomic_inc(&counts[in[get_global_id(0)]]);
  atomic_sub(counts, 2);
}

// CHECK: apart: width 8
kernel void apart(global uint *totals) {
  atomic_add(&totals[0], get_global_id(0));
  atomic_max(&totals[1], get_global_id(0));
}

// CHECK: summing: width 8
kernel void summing(global float *x) { x[get_global_id(0)] = work_group_reduce_add(x[get_global_id(0)]); }

// CHECK: local_tickets: width 1
kernel void local_tickets(global uint *out) {
  local uint next;
  out[get_global_id(0)] = atomic_inc(&next) * atomic_inc(&next);
}

// CHECK: float_sum: groups run one after another
// CHECK: float_sum: width 8
kernel void float_sum(global atomic_float *sum) { atomic_fetch_add(sum, sqrt((float)get_global_id(0))); }

// CHECK: mixed: groups run one after another
// CHECK: mixed: width 1
kernel void mixed(global uint *x) {
  atomic_add(x, get_global_id(0));
  atomic_xor(x, 5);
}
