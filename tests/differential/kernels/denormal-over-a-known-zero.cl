// No variant may fold what the CPU would flush: this is 0 / 0.
// options: -cl-std=CL2.0 -cl-mad-enable -cl-denorms-are-zero
// launch: global=10 local=2 a=3 q=1
kernel void run(int a, ulong q, global uint *result) {
  const uint x = get_global_id(0);
  const uint i = x;
  uint acc = 0;
  double v1 = fma((1), (as_double((ulong)q) / sqrt((double)(a - 3))), (1));
  acc = acc * 31 + (uint)as_ulong(v1) + (uint)(as_ulong(v1) >> 32);
  result[i] = acc;
}
