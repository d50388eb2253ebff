// The form of lowered kernels.
#include "Compile.h"

#include <CL/cl.h>

using namespace testing;

namespace weft::test {
namespace {

std::string onFloats(const std::string &Statements) {
  return "kernel void k(global float *out, float a, float b, float c) {\n" + Statements + "\n}";
}

TEST(Lowering, FoldsBranchesOnWhatCallsReturn) {
  const std::string Text = lowered("int dimension(int n) { if (n > 1) return 2; return n; }"
                                   "kernel void k(global int *out) { out[get_global_id(dimension(1))] = 0; }");
  EXPECT_THAT(
      Text, AllOf(HasSubstr("weft.global.id.1"), Not(HasSubstr("call i64 @weft.global.id.0")), Not(HasSubstr("br "))));
}

TEST(Lowering, FixedArgumentsRemoveTheOtherCases) {
  const abi::PortableModule Program =
      built("kernel void k(image2d_t image, sampler_t sampler, int n, global float4 *out)"
            "{ out[n] = read_imagef(image, sampler, (int2)(n, 1)); }")
          .Module;
  constexpr uint64_t NearestWithoutAddressing = 0x10;
  EXPECT_THAT(lowered(Program), HasSubstr("br "));
  EXPECT_THAT(
      lowered(Program, {.FixedArguments = {{0, CL_RGBA << 16 | CL_FLOAT}, {1, NearestWithoutAddressing}, {2, 7}}}),
      AllOf(Not(HasSubstr("br ")), Not(HasSubstr("switch")), HasSubstr("%out, i64 7")));
}

TEST(Lowering, ContractsWithinAnExpressionWhereTheCpuCan) {
  const abi::PortableModule Program = built(onFloats("*out = a * b + c;")).Module;
  EXPECT_THAT(lowered(Program), HasSubstr("llvm.fma"));
  EXPECT_THAT(lowered(Program, {}, abi::InstructionSet::Sse42),
              AllOf(HasSubstr("fmul float"), Not(HasSubstr("llvm.f"))));
}

TEST(Lowering, ContractsAcrossStatementsOnlyOnRequest) {
  const std::string Source = onFloats("float product = a * b; *out = c - product;");
  EXPECT_THAT(lowered(Source), Not(HasSubstr("llvm.fma")));
  EXPECT_THAT(lowered(Source, "-cl-mad-enable"), HasSubstr("llvm.fma"));
  EXPECT_THAT(lowered("#pragma OPENCL FP_CONTRACT OFF\n" + Source, "-cl-mad-enable"), Not(HasSubstr("llvm.fma")));
}

TEST(Lowering, RelaxedMathLeavesNoFlags) {
  const std::string Source = onFloats("*out = a / 4 + b / c;");
  EXPECT_THAT(lowered(Source, "-cl-fast-relaxed-math"),
              AllOf(HasSubstr("fdiv float 1.0"), HasSubstr("2.5"), Not(ContainsRegex("fast|arcp|contract|nnan"))));
  EXPECT_THAT(lowered(Source, "-cl-fast-relaxed-math -cl-fp32-correctly-rounded-divide-sqrt"),
              HasSubstr("fdiv float %b, %c"));
}

TEST(Lowering, GuardsOnlyDivisionsThatCanTrap) {
  EXPECT_THAT(lowered("kernel void k(global int *out) { *out /= 3; }"), Not(HasSubstr("select")));
  EXPECT_THAT(lowered("kernel void k(global int *out, int d) { *out %= d; }"), HasSubstr("i32 1, i32 %d"));
}

TEST(Lowering, KeepsOnlyTheKernelsOwnRestrict) {
  const std::string Text = lowered("void copy(global int *restrict a, global int *restrict b) { *a = *b; }"
                                   "kernel void k(global int *restrict a, global int *b) { copy(a, b); }");
  EXPECT_THAT(Text, AllOf(HasSubstr("noalias %a, ptr addrspace(1) %b"),
                          Not(ContainsRegex("alias.scope|noundef|lifetime|spir_"))));
}

TEST(Lowering, CopiesOfAFunctionShareItsLargeArrays) {
  const std::string Text = lowered("int pick(int i) { int big[4096]; big[i] = i; return big[i / 2]; }"
                                   "kernel void k(global int *out) { *out = pick(out[1]) + pick(out[2]); }");
  EXPECT_THAT(Text, AllOf(HasSubstr("alloca"), Not(ContainsRegex("alloca.*alloca"))));
}

TEST(Lowering, KeepsLoopHintsLinesAndVariables) {
  const std::string Text = lowered("void fill(global int *p, int count) {\n"
                                   "  #pragma unroll 3\n"
                                   "  while (--count) { if (p[count]) continue; p[count] = count; }\n"
                                   "}\n"
                                   "kernel void k(global int *out) { fill(out, out[0]); fill(out, out[1]); }",
                                   "-g");
  EXPECT_THAT(Text, AllOf(HasSubstr("\"llvm.loop.unroll.count\", i32 3"), ContainsRegex("line: 3,[^)]*inlinedAt"),
                          HasSubstr("#dbg_declare"), Not(HasSubstr("__clang"))));
}

TEST(Lowering, ATrapEndsTheWorkItem) {
  EXPECT_THAT(lowered("kernel void k(global int *out) { if (*out) { out[1] = 1; __builtin_trap(); } }"),
              Not(ContainsRegex("trap|unreachable")));
}

TEST(Lowering, IntrinsicsSayWhatTheyTouch) {
  const std::string Text = lowered("kernel void k(global int *out) { out[get_group_id(0)] = sub_group_reduce_add(1);"
                                   "barrier(CLK_LOCAL_MEM_FENCE); }");
  EXPECT_THAT(Text, HasSubstr("nounwind speculatable willreturn memory(none)\ndeclare i64 @weft.group.id.0"));
  EXPECT_THAT(Text,
              HasSubstr("convergent nounwind willreturn memory(inaccessiblemem: readwrite)\ndeclare i32 @weft.lane"));
  EXPECT_THAT(Text, HasSubstr("convergent nounwind willreturn\ndeclare void @weft.barrier"));
}

} // namespace
} // namespace weft::test
