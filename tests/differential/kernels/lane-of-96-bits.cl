// A vector of three that is read from a struct passes through an integer of 96 bits.
// options: -cl-std=CL2.0
// launch: global=120 local=30 a=4 b=2 n=96 w=114
typedef struct {
  uchar tag;
  uint3 member;
  uint elements[1];
  uint sum;
  union {
    uint word;
    float real;
    uchar bytes[4];
  } either;
} state;
void function1(const constant int *p3, state *s6, uint *callers_acc, global uint *out9_again, int a, int b) {
  const long x = get_global_id(0);
  const long i = x;
  uint acc = 0;
  int k7 = 0;
  for (; k7 < ((int)((uint)(*s6).member.s1 % 4)); ++k7) {
    long k8 = 0;
    do {
      ++k8;
      (*s6).elements[(uint)2 % 1] = (((uint)k8) ^ ((uint)2u));
    } while (k8 < ((int)((uint)((uint)k7) % 5)));
  }
  acc = acc * 31 + (*s6).elements[(uint)(1) % 1];
  vstore3((*s6).member, i * (a + 3) + 2, out9_again);
  acc = acc * 31 + (*s6).sum;
}
kernel void run(const constant int *source2, const global int *source4, global uint *out9_again,
                const global uint *in_uint, global uint *out11, int w, int n, int a, int b, global uint *result) {
  const long x = get_global_id(0);
  const long i = x;
  uint acc = 0;
  state s10 = {((uchar)8u),
               ((char)min(((uint)((int)i) + (uint)((int)2u)), ((uint)4294967294u))),
               {((uint)2147483645u)},
               acc,
               {(n > 0 ? in_uint[n - 1] : ((uint)4294967289u))}};
  function1(source2, &s10, &acc, out9_again, a, b);
  acc = acc * 31 + s10.elements[(uint)s10.sum % 1];
  result[i] = acc;
}
