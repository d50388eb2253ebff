// A mask that is known to be off in whole registers, and has two users, keeps its accesses within the row.
// options: -cl-std=CL1.2
// launch: global=2,48 local=1,24 a=4 b=4 h=48 total=96 u=2 w=2
__attribute__((noinline)) void function1(const local uint *p2, uint v4, uint *callers_acc, const ulong i, const ulong y,
                                         const int h, const ulong x, const int w, const global uint *in_uint,
                                         global uint *out7, int a) {
  uint acc = 0;
  uint v5 = in_uint[y * w + x];
  v5 = ((v5 * ((uint)3)) + (x > 0 ? in_uint[y * w + x - 1] : in_uint[y * w + x]));
  v5 = ((v5 * ((uint)3)) + in_uint[y * w + (x + 1 < w ? x + 1 : 0)]);
  v5 = ((v5 * ((uint)3)) + in_uint[(y == 0 ? h - 1 : y - 1) * w + x]);
  uint v6 = in_uint[y * w + x];
  for (int dx = -a; dx <= a; ++dx) {
    v6 = ((v6 * ((uint)3)) + in_uint[y * w + clamp((int)x + dx, 0, w - 1)]);
  }
  out7[2 * 2048 + (i ^ 5)] = v6;
  acc = acc * 31 + v5;
  acc = acc * 31 + v4;
  *callers_acc = *callers_acc * 31 + acc;
  return;
}
typedef struct {
  uchar tag;
  uint member;
  uint elements[1];
  uint sum;
  union {
    uint word;
    float real;
    uchar bytes[4];
  } either;
} state;
static inline short function8(uint v9, state *s12, global uint *p14, uint *callers_acc, const int h,
                              const global uint *in_uint, global uint *out7, int a, local uint *filled3) {
  const int w = get_global_size(0);
  const ulong x = get_global_id(0);
  const ulong y = get_global_id(1);
  const ulong i = (x)*h + y;
  uint acc = 0;
  function1(filled3, (*s12).member, &acc, i, y, h, x, w, in_uint, out7, a);
  acc = acc * 31 + (*s12).elements[(uint)1 % 1];
  acc = acc * 31 + p14[(uint)a % 2];
  acc = acc * 31 + (*s12).either.word;
  *callers_acc = *callers_acc * 31 + acc;
  return ((uint)((short)v9) ^ (uint)((short)p14[(uint)(*s12).sum % 2]));
}
kernel void run(const global uint *other_uint, const global uint *in_uint, global uint *out7,
                const global uint *source10, global uint *own11, global uint *own13, global uint *counters15,
                const global float *in_float, const global short *other_short, global short *out20,
                global short *out20_again, global float *out21, global float *out21_again, global uint *out22,
                const global uchar *other_uchar, global short *out26, global float *restrict out27,
                global uint *restrict out28, global uint *out29, int a, int b, uint u, global uint *result) {
  const int w = get_global_size(0);
  const ulong x = get_global_id(0);
  const int h = get_global_size(1);
  const ulong y = get_global_id(1);
  const int total = 1 * w * h;
  const int lid = (get_local_id(1)) * get_local_size(0) + get_local_id(0);
  const ulong i = (x)*h + y;
  uint acc = 0;
  local uint filled3[256];
  filled3[lid] = other_uint[lid];
  barrier(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint v16 =
      atomic_xchg(&counters15[i], ((uchar)((short)((uint)((short)((uint)((short)i) ^ (uint)((short)9u))) << (uint)3))));
  for (int k17 = 2; k17 < 7; k17 += b) {
    state s18 = {(1), ((uint)k17), {v16}, acc, {((uint)k17)}};
    short v19 = function8((v16 | ((uint)k17)), &s18, own13 + i * 3, &acc, h, in_uint, out7, a, filled3);
    if (((uint)(get_work_dim() + (size_t)(2))) >= ((uint)(get_global_size(1)))) {
      s18.either.real = ((((char)((uint)((int)x) << (uint)3)) < ((char)k17)) ? in_float[x] : in_float[x]);
      continue;
    }
    v19 = (v19 >> 7);
    acc = acc * 31 + s18.elements[(uint)3 % 1];
    out20_again[0 * total + i] = v19;
    out21_again[(1) * total - 1 - i] = s18.either.real;
    acc = acc * 31 + s18.tag;
    acc = acc * 31 + s18.member;
    out22[(0 * h + y) * w + x] = s18.sum;
  }
  for (int k23 = ((uint)lid % 4); k23 > 0; k23 -= 2) {
    function1(filled3, v16, &acc, i, y, h, x, w, in_uint, out7, a);
  }
  if (v16 & 3) {
    state s24 = {
        other_uchar[(4 * w + a)],
        v16,
        {((ulong)((ulong)((int)get_local_id(0) / 8) * (ulong)((long)9223372036854775806u)) + (ulong)((long)u))},
        acc,
        {v16}};
    short v25 = function8(v16, &s24, own13 + i * 3, &acc, h, in_uint, out7, a, filled3);
    out26[0 * total + i + b] = v25;
    out27[i * 4 + 1] = s24.either.real;
    out28[0 * total + i] = s24.member;
    out29[((uint)v16 % 4) * 2048 + (i ^ 5)] = s24.sum;
  }
  result[i] = acc;
}
