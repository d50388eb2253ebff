// The bound is uniform in each vector, so the first vector to fail the test is not the last to run.
// launch: global=128 local=128
kernel void run(global int *out) {
  const int lid = get_local_id(0);
  if (lid < lid / 32 * 40)
    out[lid] = lid;
}
