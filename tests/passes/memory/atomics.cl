// Local atomics need no lock, and those on one address become one.
// RUN: %avx2 --emit=asm --vector-width=8 --kernel=in_local | FileCheck %s --check-prefix=LOCAL
// RUN: %avx2 --explain --vector-width=8 --kernel=one_counter | FileCheck %s --check-prefix=MERGED
// LOCAL-NOT: lock
kernel void in_local(global const uint *in, local uint *bins) { atomic_inc(&bins[in[get_global_id(0)]]); }

// MERGED: one atomic operation for all lanes
kernel void one_counter(global uint *out, global uint *counter) { out[get_global_id(0)] = atomic_add(counter, 3); }
