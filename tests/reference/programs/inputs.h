// Each program's kernel gets random words in `in`, and 64 words for each work-item in `out`, which is fresh memory.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUFFERS global const uint *in, global uint *out
#define ID ((uint)get_global_linear_id())
#define WORD(N) in[(ID * 7 + (N)) % 4096]

// Hands out this work-item's part of `out`.
#define RESULTS(T) global T *next = (global T *)(out + 64 * ID)
#define PUT(X) *next++ = (X)

// From -1 to 1.
float unit(uint word) { return (int)word * 0x1p-31f; }

// Of very different sizes, so that the order of a sum shows.
float spread(uint word) { return ldexp(unit(word), (int)(word % 24) - 12); }

// Zeros, denormals, infinities and NaNs with payloads, among ordinary numbers and arbitrary bits.
#define DEFINE_ANY(T, BITS, EXPONENT)                                                                                  \
  T any_##T(uint word) {                                                                                               \
    const BITS bits = word * 0x9e3779b97f4a7c15ul >> 11 | (ulong)word << 53, sign = ~((BITS)~0ul >> 1);                \
    switch (word % 16) {                                                                                               \
    case 0: return as_##T((BITS)(bits & sign));                                                                        \
    case 1: return as_##T((BITS)(bits & ~EXPONENT));                                                                   \
    case 2: return as_##T((BITS)((bits & sign) | EXPONENT));                                                           \
    case 3: return as_##T((BITS)(bits | EXPONENT));                                                                    \
    case 4:                                                                                                            \
    case 5:                                                                                                            \
    case 6: return as_##T(bits);                                                                                       \
    case 7: return (T)((int)word >> 26) / 4;                                                                           \
    default: return (T)(unit(word) * (word & 16 ? 1.0 : 19.1));                                                        \
    }                                                                                                                  \
  }
DEFINE_ANY(half, ushort, 0x7c00)
DEFINE_ANY(float, uint, 0x7f800000)
DEFINE_ANY(double, ulong, 0x7ff0000000000000ul)

#define ARITHMETIC(T)                                                                                                  \
  RESULTS(T);                                                                                                          \
  const T x = any_##T(WORD(0)), y = any_##T(WORD(1)), z = any_##T(WORD(2));                                            \
  PUT(x + y), PUT(y + x), PUT(x - y), PUT(x *y), PUT(x / y), PUT(x *y + z), PUT(z - x * y), PUT(x * 1), PUT(-x);       \
  PUT(-(x * y)), PUT(fabs(x)), PUT(copysign(z, x - y)), PUT(sqrt(x)), PUT(fma(x, y, z)), PUT(mad(x, y, z));            \
  PUT(fmin(x, y)), PUT(fmax(x, y)), PUT(fmin(x, -x)), PUT(fmax(x, -x)), PUT(min(x, y)), PUT(max(x, y));                \
  PUT(clamp(x, (T)0, (T)1)), PUT(x < y ? x : z), PUT(floor(x)), PUT(round(x)), PUT(rint(x)), PUT(fmod(x, y));          \
  PUT(remainder(x, y)), PUT(maxmag(x, y)), PUT(nextafter(x, y)), PUT(fdim(x, y))

#define TRIGONOMETRY(T)                                                                                                \
  RESULTS(T);                                                                                                          \
  const T x = any_##T(WORD(0)), y = any_##T(WORD(1));                                                                  \
  PUT(sin(x)), PUT(cos(x)), PUT(tan(x)), PUT(sinpi(x)), PUT(cospi(x)), PUT(tanpi(x)), PUT(asin(x)), PUT(acos(x));      \
  PUT(atan(x)), PUT(atan2(x, y)), PUT(asinpi(x)), PUT(acospi(x)), PUT(atanpi(x)), PUT(atan2pi(x, y))

#define POWERS(T)                                                                                                      \
  RESULTS(T);                                                                                                          \
  const T x = any_##T(WORD(0)), y = any_##T(WORD(1));                                                                  \
  const int n = (int)WORD(2) >> 28;                                                                                    \
  PUT(exp(x)), PUT(exp2(x)), PUT(exp10(x)), PUT(expm1(x)), PUT(log(x)), PUT(log2(x)), PUT(log10(x)), PUT(log1p(x));    \
  PUT(sinh(x)), PUT(cosh(x)), PUT(tanh(x)), PUT(asinh(x)), PUT(acosh(x)), PUT(atanh(x)), PUT(pow(x, y));               \
  PUT(powr(x, y)), PUT(pown(x, n)), PUT(rootn(x, n)), PUT(cbrt(x)), PUT(rsqrt(x)), PUT(hypot(x, y)), PUT(erf(x));      \
  PUT(erfc(x)), PUT(tgamma(x)), PUT(lgamma(x))
