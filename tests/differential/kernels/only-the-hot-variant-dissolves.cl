// With `u` fixed, nothing is left that tells groups apart. The rows still start wherever the local size puts them.
// options: -cl-std=CL2.0
// launch: global=25 local=5 u=250 w=24
// launch: global=195 local=5 u=250 w=64
kernel void run(global uint *result, int w, uint u) {
  const int x = get_global_id(0);
  if (x >= w)
    return;
  if (u)
    result[x] = 3;
  else
    result[x] = get_local_id(0);
}
