// A barrier and then a plain atomic or a volatile flag publishes data, as on x86 and GPUs.
// RUN: %neon-dot --emit asm | FileCheck %s
// RUN: %neon --emit asm | FileCheck %s --check-prefix=OLD

// CHECK: ldaddal
// OLD: ldaxr
// OLD: stlxr
kernel void count(global int *part, volatile global int *done, global int *last) {
  part[get_global_id(0)] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0 && atomic_inc(done) == get_num_groups(0) - 1)
    *last = part[0];
}

// CHECK-DAG: ldar
// CHECK-DAG: stlr
kernel void flag(global int *part, volatile global int *ready) {
  if (ready[0])
    part[1] = part[0];
  ready[1] = 1;
}
