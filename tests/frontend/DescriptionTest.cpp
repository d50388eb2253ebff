// What the runtime learns about kernels.
#include "Compile.h"

#include <CL/cl.h>

using namespace testing;
using weft::abi::ArgumentKind;

namespace weft::test {
namespace {

abi::KernelDescription firstKernel(std::string Source, std::string Options = "") {
  return built(std::move(Source), std::move(Options)).Module.Description.Kernels.at(0);
}

TEST(Description, LaysArgumentsOutAtTheirAlignment) {
  const abi::KernelDescription Kernel =
      firstKernel("typedef struct __attribute__((aligned(32))) { char c; } Wide; typedef sampler_t Sampler;"
                  "kernel void k(char a, float3 b, short c, Wide d, global int *e, local int *f, constant int *g,"
                  "              write_only image2d_array_t h, Sampler i) {}");
  std::vector<std::tuple<ArgumentKind, uint32_t, uint32_t>> Layout;
  Layout.reserve(Kernel.Arguments.size());
  for (const abi::ArgumentDescription &Argument : Kernel.Arguments)
    Layout.emplace_back(Argument.Kind, Argument.Offset, Argument.Size);
  EXPECT_THAT(Layout,
              ElementsAre(FieldsAre(ArgumentKind::Value, 0, 1), FieldsAre(ArgumentKind::Value, 16, 16),
                          FieldsAre(ArgumentKind::Value, 32, 2), FieldsAre(ArgumentKind::Value, 64, 32),
                          FieldsAre(ArgumentKind::GlobalPointer, 96, 8), FieldsAre(ArgumentKind::LocalPointer, 104, 8),
                          FieldsAre(ArgumentKind::ConstantPointer, 112, 8), FieldsAre(ArgumentKind::Image, 120, 8),
                          FieldsAre(ArgumentKind::Sampler, 128, 8)));
  EXPECT_EQ(Kernel.ArgumentBytes, 136U);
  EXPECT_EQ(Kernel.Arguments[7].ImageType, uint32_t{CL_MEM_OBJECT_IMAGE2D_ARRAY});
  EXPECT_EQ(Kernel.Arguments[7].AccessQualifier, uint32_t{CL_KERNEL_ARG_ACCESS_WRITE_ONLY});
}

TEST(Description, HasArgumentInfo) {
  const abi::ArgumentDescription Argument =
      firstKernel("kernel void k(const global unsigned int *restrict input) {}").Arguments.at(0);
  EXPECT_EQ(Argument.Name, "input");
  EXPECT_EQ(Argument.TypeName, "uint*");
  EXPECT_EQ(Argument.TypeQualifiers, uint32_t{CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT});
}

TEST(Description, HasAttributes) {
  const abi::KernelDescription Kernel = firstKernel(
      "kernel __attribute__((vec_type_hint(uint4), reqd_work_group_size(8, 2, 1), intel_reqd_sub_group_size(8)))"
      "void k() {}");
  EXPECT_EQ(Kernel.Attributes, "vec_type_hint(uint4) reqd_work_group_size(8,2,1) intel_reqd_sub_group_size(8)");
  EXPECT_THAT(Kernel.RequiredLocalSize, ElementsAre(8, 2, 1));
  EXPECT_EQ(Kernel.RequiredSubGroupSize, 8U);
  EXPECT_THAT(logOfFailure("kernel __attribute__((intel_reqd_sub_group_size(5))) void k() {}"),
              HasSubstr("sub-groups of 5"));
}

TEST(Description, GroupsAreUniformBeforeVersionTwoOrOnRequest) {
  EXPECT_TRUE(firstKernel("kernel void k() {}").RequiresUniformGroups);
  EXPECT_FALSE(firstKernel("kernel void k() {}", "-cl-std=CL3.0").RequiresUniformGroups);
  EXPECT_TRUE(firstKernel("kernel void k() {}", "-cl-std=CL3.0 -cl-uniform-work-group-size").RequiresUniformGroups);
  for (const std::string Language : {"-cl-std=CLC++1.0", "-cl-std=CLC++2021"}) {
    EXPECT_FALSE(firstKernel("kernel void k() {}", Language).RequiresUniformGroups);
    EXPECT_TRUE(firstKernel("kernel void k() {}", Language + " -cl-uniform-work-group-size").RequiresUniformGroups);
  }
}

TEST(Description, CountsWhatCalledFunctionsUse) {
  const std::vector<abi::KernelDescription> Kernels =
      built("void say(int i) { int big[1000]; big[i] = 1; printf(\"%d\", big[0]); }"
            "kernel void inner(int i) { local int tile[100]; tile[i] = 0; say(i); }"
            "kernel void outer(int i) { local int own[4]; own[i] = 0; inner(1); inner(2); }"
            "kernel void quiet() {}")
          .Module.Description.Kernels;
  ASSERT_THAT(Kernels, SizeIs(3));
  EXPECT_EQ(Kernels[1].Name, "outer");
  EXPECT_EQ(Kernels[1].LocalBytes, 416U);
  EXPECT_THAT(Kernels[1].PrivateBytes, AllOf(Ge(4000U), Le(4100U)));
  EXPECT_TRUE(Kernels[1].UsesPrintf);
  EXPECT_EQ(Kernels[2].LocalBytes, 0U);
  EXPECT_FALSE(Kernels[2].UsesPrintf);
}

TEST(Description, VariablesNeedAnInitializerOnlyIfNotZero) {
  const std::string Source = "global char Flag; global long Count = START; kernel void k() { Count += Flag; }";
  const abi::ProgramDescription Zeroed = built(Source, "-cl-std=CL3.0 -DSTART=0").Module.Description;
  EXPECT_GE(Zeroed.VariableBytes, 9U);
  EXPECT_FALSE(Zeroed.HasInitializer);
  EXPECT_TRUE(built(Source, "-cl-std=CL3.0 -DSTART=1").Module.Description.HasInitializer);
}

} // namespace
} // namespace weft::test
