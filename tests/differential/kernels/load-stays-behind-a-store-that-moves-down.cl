// Loads of a row move up past stores to it, and so must mind the earlier store that moves down to join those.
// options: -cl-std=CL2.0
// launch: global=23 h=1 k=6 n=31 w=8
typedef uchar T;
typedef int I;
kernel void run(global const T *a, global const T *b, global T *out, int w, int h, int n, int k) {
  int N = n;
  I x = get_global_id(0), base = x * 128;
  T sum = out[base] = a[base];
  for (I i = base + 1; i < base + N; i++) {
    sum = (T)((ulong)(sum) + (ulong)(a[i + 1]) * (ulong)(b[i - base]));
  }
  for (long i = base + N - 2; i >= (long)base; i--)
    out[i] = (T)((ulong)(out[i]) + (ulong)(out[i + 1]) * (ulong)(b[i]));
}
