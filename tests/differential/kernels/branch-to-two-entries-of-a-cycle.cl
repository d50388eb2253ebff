// The cycle has three entries, and the test of `u` leads to two of them.
// options: -cl-std=CL2.0
// launch: global=28,4 local=15,4 u=1
// launch: global=28,4 local=15,4 u=0
kernel void run(const global uint *in, uint u, global int *out) {
  const int i = get_global_id(1) * 28 + get_global_id(0);
  int fuel = 1;
  if (!(in[i] & 1))
    goto second;
  if (i % 5)
    goto third;
first:
  if (u && fuel-- > 0)
    goto third;
second:;
third:
  if (fuel-- > 0)
    goto first;
  out[i] = fuel;
}
