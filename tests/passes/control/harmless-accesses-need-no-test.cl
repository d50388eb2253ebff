// Where lanes part by their data, a test that any goes one way is often mispredicted.
// RUN: %avx2 --hot --disjoint --local-size 64 --schedule width=8 --kernel swap --emit=asm | FileCheck %s --check-prefix=SWAP
// RUN: %avx2 --hot --disjoint --schedule width=8 --kernel fields --emit=asm | FileCheck %s --check-prefix=FIELDS
// SWAP-NOT: {{vtest|vptest|movmsk}}
// SWAP: vpminsd
// SWAP-NOT: {{vtest|vptest|movmsk}}
kernel void swap(global int *data, local int *tile) {
  const int id = get_local_id(0), a = tile[2 * id], b = tile[2 * id + 1];
  if (a > b) {
    tile[2 * id] = b;
    tile[2 * id + 1] = a;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = tile[id];
}

// FIELDS: vcmpnltps
// FIELDS-NOT: j{{n?e}}
// FIELDS: vcmpeqps
kernel void fields(global const float *keys, global const float2 *records, global int *out, int n) {
  const float key = keys[get_global_id(0)], other = keys[get_global_id(0) + n];
  int i = 0;
  for (; i < n; ++i) {
    const float2 record = records[i];
    if (key < record.x)
      continue;
    if (other == record.y)
      break;
  }
  out[get_global_id(0)] = i;
}
