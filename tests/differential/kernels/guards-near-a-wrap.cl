// The lane at one end of a vector speaks for the others only if none of them wraps.
// launch: global=96 u=2147483627 n=2147483647
// launch: global=96 u=4294967275 n=-1
// launch: global=96 u=2147483627 n=-2147483648
// launch: global=96 u=21 n=0
// launch: global=96 u=5 n=47
kernel void run(global int *a, global int *b, global int *c, global int *d, global int *e, global int *f, uint u,
                int n) {
  const uint i = get_global_id(0), up = u + i, down = u - 3 * i;
  if ((int)up <= n)
    a[i] = 1;
  if (up < (uint)n)
    b[i] = 2;
  if ((int)up > n)
    c[i] = 3;
  if (down >= (uint)n || up > 40)
    d[i] = 4;
  if (up != n && (int)down < n)
    e[i] = 5;
  if (down != n)
    f[i] = 6;
}
