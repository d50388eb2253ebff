// Under the checks, the array's lanes get a vector of pointers whose base also has scalar users.
// options: -cl-std=CL2.0 -cl-uniform-work-group-size
// launch: global=192 a=6 b=4 m=529 n=191 q=0 r=33 top=2147483456 total=192 u=641 w=192
// launch: global=260 local=65 a=6 b=3 m=3968 n=63 q=-9223372036854775808 r=40 top=2147483584 total=260 u=65530 w=260
// launch: global=258 guard=start a=1 b=5 m=64 n=16 q=-9223372036854775808 r=4 top=2147483631 total=252 u=641 w=252
#pragma OPENCL FP_CONTRACT OFF
kernel void run(const constant uint *in_uint, global uint *out2, const global float4 *other_float4,
                const global char *restrict in_char, global char *restrict out6, const global uint *restrict other_uint,
                const global uint *walked8, global uint *out12, int w, int total, int n, int m, int a, int r, ulong q,
                global uint *result) {
  const ulong x = get_global_id(0) - get_global_offset(0);
  const ulong i = x;
  uint acc = 0;
  if (x >= w)
    return;
  uint v1 = ((uint)min(((char)i), ((char)a)));
  for (int j = i; j < m; j += total) {
    v1 = ((v1 * ((uint)3)) + in_uint[j]);
    out2[j] = (v1 + out2[j]);
  }
  float4 v3 = other_float4[x];
  for (int dx = -2; dx <= 2; ++dx) {
    v3 = (v3 + other_float4[clamp((int)x + dx, 0, w - 1)]);
  }
  char v4 = convert_char_sat(v3.s3);
  char sums5[16] = {v4};
  for (int j = 0; j < r; ++j) {
#pragma unroll
    for (int k = 0; k < 16; ++k)
      sums5[k] = ((char)((uint)sums5[k] + (uint)((char)((uint)in_char[j * 1024 + x] * (uint)in_char[j + k]))));
  }
#pragma unroll
  for (int k = 0; k < 16; ++k)
    v4 = ((char)((uint)((char)((uint)v4 * (uint)((char)3))) + (uint)sums5[k]));
  v3 = fma(((float4)((float)(get_global_id(2)))), ((float4)((float)v1)), v3);
  out6[1 * total + i] = ((char)(i < n ? in_char[n - 1 - i] : ((char)3u)));
  uint v7 = ((uint)v4);
  for (const global uint *p = walked8 + i; p < walked8 + m; p += total)
    v7 = (v7 + (*p));
  const uint table9[9] = {((uint)128u),    (uint)219413368, (uint)630906894, (uint)482195399, (uint)967797501,
                          (uint)978340316, (uint)472707776, (uint)173492066, (uint)47581049};
  uint v10 = i < 9 ? table9[i] : 0;
  int k11 = 0;
  while (k11 < ((int)((uint)x % 2)) &&
         (!(((char)(((uint)((ushort)((uint)((ushort)q) - (uint)((ushort)i)))) + ((uint)2u))) & 1))) {
    ++k11;
    v1 = (v1 + in_uint[(x + 5)]);
  }
  acc = acc * 31 + k11;
  acc = acc * 31 + v10;
  out12[0 * total + i] = v7;
  acc = acc * 31 + as_uint(v3.s3 == v3.s3 ? v3.s3 : 0);
  acc = acc * 31 + v1;
  result[i] = acc;
}
