// Work-items that return must not take the others along, however many barriers follow.
// options: -cl-std=CL2.0
// launch: global=64 local=13 n=43
// launch: global=128 local=64 n=70
#define THREE_BARRIERS barrier(CLK_LOCAL_MEM_FENCE), barrier(CLK_LOCAL_MEM_FENCE), barrier(CLK_LOCAL_MEM_FENCE)

kernel void run(global int *out, int n) {
  local int tile[64];
  const int id = get_global_id(0);
  tile[get_local_id(0)] = id;
  if (id >= n)
    return;
  THREE_BARRIERS;
  THREE_BARRIERS;
  THREE_BARRIERS;
  out[id] = tile[0];
}
