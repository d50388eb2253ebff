// Programs that cannot be compiled get a log that says why.
#include "Compile.h"

using namespace testing;

namespace weft::test {
namespace {

/// One line for each level from 1 on, in which @ stands for the level and $ for the one below.
std::string levels(int Count, std::string_view Line) {
  std::string Text;
  for (int Level = 1; Level <= Count; ++Level, Text += '\n')
    for (const char C : Line)
      Text += C == '@' ? std::to_string(Level) : C == '$' ? std::to_string(Level - 1) : std::string(1, C);
  return Text;
}

TEST(Limits, SourceSize) { EXPECT_THAT(logOfFailure(std::string((64 << 20) + 1, ' ')), HasSubstr("longer than")); }

TEST(Limits, Tokens) {
  EXPECT_THAT(logOfFailure("#define M0 1,1,1,1,\n" + levels(40, "#define M@ M$ M$") + "constant int A[] = {M40};"),
              HasSubstr("tokens after preprocessing"));
}

TEST(Limits, LongProgramsBelowThemBuild) {
  EXPECT_THAT(lowered("#define M0 1,\n" + levels(17, "#define M@ M$ M$") +
                      "constant char A[] = {M17}; kernel void k(global int *out) { *out = sizeof A; }"),
              HasSubstr("store i32 131072"));
}

TEST(Limits, ExpansionsThatYieldNoTokens) {
  EXPECT_THAT(logOfFailure("#define M0\n" + levels(40, "#define M@ M$ M$") + "#if M40 1\n#endif\n"),
              HasSubstr("macro expansions"));
}

TEST(Limits, Nesting) {
  EXPECT_THAT(logOfFailure("kernel void k() " + std::string(5000, '{')), HasSubstr("nesting level exceeded"));
}

TEST(Limits, CallDepth) {
  EXPECT_THAT(logOfFailure("void f0() {}" + levels(1100, "void f@() { f$(); }") + "kernel void k() { f1100(); }"),
              HasSubstr("nests calls"));
}

TEST(Limits, InlinedSize) {
  EXPECT_THAT(logOfFailure("void f0() {}" + levels(60, "void f@() { f$(); f$(); }") + "kernel void k() { f60(); }"),
              HasSubstr("once its calls are inlined"));
}

TEST(Limits, Memory) {
  EXPECT_THAT(logOfFailure("kernel void k(long i) { char a[1L << 40]; a[i] = 1; }"), HasSubstr("private memory"));
  EXPECT_THAT(logOfFailure("global char A[1L << 40]; kernel void k() { A[1] = 1; }", "-cl-std=CL3.0"),
              HasSubstr("variables take more"));
  EXPECT_THAT(logOfFailure("constant char A[1L << 40] = {1}; kernel void k(global char *c) { *c = A[*c]; }"),
              HasSubstr("initializer of 'A'"));
}

TEST(Limits, RecursionOnEveryPath) {
  EXPECT_THAT(
      logOfFailure("int g(int n); int f(int n) { return n ? g(n - 1) : 2 * f(1); } int g(int n) { return f(n); }"
                   "kernel void k(global int *x) { *x = f(*x); }"),
      HasSubstr("'f' is recursive on every path"));
}

TEST(Limits, StackOfRecursion) {
  EXPECT_THAT(logOfFailure("int f(int n) { int a[2 << 20]; a[n] = n; return n ? f(n - 1) + a[1] : 0; }"
                           "kernel void k(global int *x) { *x = f(*x); }"),
              HasSubstr("private memory"));
}

TEST(Limits, NothingOfTheHostIsReachable) {
  EXPECT_THAT(logOfFailure("int getpid(void); kernel void k(global int *x) { *x = getpid(); }"), HasSubstr("'getpid'"));
  EXPECT_THAT(logOfFailure("kernel void k() { __asm__(\"syscall\"); }"), HasSubstr("inline assembly"));
  EXPECT_THAT(logOfFailure("#include \"/dev/zero\""), HasSubstr("not found"));
}

} // namespace
} // namespace weft::test
