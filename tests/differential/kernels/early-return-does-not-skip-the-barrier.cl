// The last row returns, and must not lead the group past the code after the barrier.
// options: -cl-std=CL2.0
// launch: global=1,5 local=1,8 h=3
kernel void run(global int *out, int h) {
  const int y = get_global_id(1);
  if (y >= h)
    return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[y] = y;
}
