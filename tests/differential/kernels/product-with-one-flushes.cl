// options: -cl-std=CL1.2 -cl-denorms-are-zero
// launch: global=130,1 local=65,1 offset=16,1 guard=start a=1 w=108
kernel void run(global double *out4, global double *out4_again, int w, int a) {
  const ulong x = get_global_id(0) - get_global_offset(0);
  const ulong y = get_global_id(1) - get_global_offset(1);
  const ulong i = (y)*w + x;
  double v5 = 1;
  double v6 = v5;
  int v7 = (1);
  ulong k8 = a;
  for (; k8 <= v7; ++k8) {
    double v9 = (out4_again + i * 48)[k8];
    (out4 + i * 48)[k8] = (v9 * v6);
    if ((uint)v9)
      continue;
  }
}
