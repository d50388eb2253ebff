// Ten times the source gives at most 15 times the IR, and no long block, for shapes that invite more.
// DEFINE: %{linear} = sh %S/grows-linearly.sh weft build --cpu=avx2 --emit=ir %s
// RUN: %{linear} --kernel=machine --vector-width=8
// RUN: %{linear} --kernel=machine --vector-width=1
// RUN: %{linear} --kernel=exits --vector-width=8
// RUN: %{linear} --kernel=exits --vector-width=1

// EACH(X) is X(a, b, c) for 40 or 400 triples of digits.
#define DIGITS(X, A, B) X(A, B, 0) X(A, B, 1) X(A, B, 2) X(A, B, 3) X(A, B, 4) REST(X, A, B)
#define REST(X, A, B) X(A, B, 5) X(A, B, 6) X(A, B, 7) X(A, B, 8) X(A, B, 9)
#define FORTY(X, A) DIGITS(X, A, 0) DIGITS(X, A, 1) DIGITS(X, A, 2) DIGITS(X, A, 3)
#ifdef LARGE
#define HALF(X, A, B, C, D, E) FORTY(X, A) FORTY(X, B) FORTY(X, C) FORTY(X, D) FORTY(X, E)
#define EACH(X) HALF(X, 0, 1, 2, 3, 4) HALF(X, 5, 6, 7, 8, 9)
#define JUMP(A, B, C) goto state##C##B##A
#else
#define EACH(X) FORTY(X, 0)
#define JUMP(A, B, C) goto state0##B##C
#endif

#define STATE(A, B, C)                                                                                                 \
  state##A##B##C : sum = sum * 1##A##B##C + *text++;                                                                   \
  if (sum % 64 == 0)                                                                                                   \
    goto end;                                                                                                          \
  if (sum & 64)                                                                                                        \
    JUMP(A, B, C);                                                                                                     \
  if (sum & 128)                                                                                                       \
    goto state##A##1##C;

kernel void machine(const global uchar *text, global uint *out) {
  uint sum = get_global_id(0);
  EACH(STATE)
end:
  out[get_global_id(0)] = sum;
}

#define CASE(A, B, C)                                                                                                  \
  case 1##A##B##C:                                                                                                     \
    sum = sum * 1##A##B##C + 1;                                                                                        \
    if (sum % 64 != 0)                                                                                                 \
      break;                                                                                                           \
    out[sum] = sum / 1##A##B##C + out[1##A##B##C];                                                                     \
    return;

kernel void exits(const global uint *codes, global uint *out) {
  for (uint sum = get_global_id(0);; ++sum)
    switch (codes[sum]) { EACH(CASE) }
}
