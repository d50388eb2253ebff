#include "weft/abi/SpirV.h"

#include <spirv/unified1/spirv.hpp>

#include <algorithm>

namespace weft::abi {
namespace {

using namespace spv;

/// What one OpenCL feature brings, as the OpenCL SPIR-V Environment specification has it.
struct Row {
  std::string_view Feature;
  const char *Extension;
  std::initializer_list<Capability> Capabilities;
};

constexpr std::string_view Always = "cl_khr_il_program";

constexpr Row Rows[] = {
    {Always,
     nullptr,
     {CapabilityAddresses, CapabilityFloat16Buffer, CapabilityInt8, CapabilityInt16, CapabilityInt64, CapabilityKernel,
      CapabilityLinkage, CapabilityUniformDecoration, CapabilityVector16}},
    {"__opencl_c_images",
     nullptr,
     {CapabilityImage1D, CapabilityImageBasic, CapabilityImageBuffer, CapabilityLiteralSampler, CapabilitySampled1D,
      CapabilitySampledBuffer}},
    {"__opencl_c_read_write_images", nullptr, {CapabilityImageReadWrite}},
    {"__opencl_c_generic_address_space", nullptr, {CapabilityGenericPointer}},
    {"__opencl_c_work_group_collective_functions", nullptr, {CapabilityGroups}},
    {"__opencl_c_pipes", nullptr, {CapabilityPipes}},
    {"__opencl_c_device_enqueue", nullptr, {CapabilityDeviceEnqueue}},
    {"__opencl_c_subgroups", nullptr, {CapabilityGroups, CapabilitySubgroupDispatch}},
    {"cl_khr_fp16", nullptr, {CapabilityFloat16}},
    {"cl_khr_fp64", nullptr, {CapabilityFloat64}},
    {"cl_khr_int64_base_atomics", nullptr, {CapabilityInt64Atomics}},
    {"cl_khr_subgroup_ballot", nullptr, {CapabilityGroupNonUniformBallot}},
    {"cl_khr_subgroup_clustered_reduce", nullptr, {CapabilityGroupNonUniformClustered}},
    {"cl_khr_subgroup_non_uniform_arithmetic", nullptr, {CapabilityGroupNonUniformArithmetic}},
    {"cl_khr_subgroup_non_uniform_vote", nullptr, {CapabilityGroupNonUniform, CapabilityGroupNonUniformVote}},
    {"cl_khr_subgroup_shuffle", nullptr, {CapabilityGroupNonUniformShuffle}},
    {"cl_khr_subgroup_shuffle_relative", nullptr, {CapabilityGroupNonUniformShuffleRelative}},
    {"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate", {CapabilityGroupNonUniformRotateKHR}},
    {"cl_khr_expect_assume", "SPV_KHR_expect_assume", {CapabilityExpectAssumeKHR}},
    {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions", {CapabilityBitInstructions}},
    {"cl_khr_integer_dot_product",
     "SPV_KHR_integer_dot_product",
     {CapabilityDotProduct, CapabilityDotProductInput4x8Bit, CapabilityDotProductInput4x8BitPacked}},
    {"cl_khr_kernel_clock", "SPV_KHR_shader_clock", {CapabilityShaderClockKHR}},
    {"cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr", {}},
    {"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration", {}},
    {"cl_ext_float_atomics",
     "SPV_EXT_shader_atomic_float_add",
     {CapabilityAtomicFloat32AddEXT, CapabilityAtomicFloat64AddEXT}},
    {"cl_ext_float_atomics",
     "SPV_EXT_shader_atomic_float_min_max",
     {CapabilityAtomicFloat16MinMaxEXT, CapabilityAtomicFloat32MinMaxEXT, CapabilityAtomicFloat64MinMaxEXT}},
    {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float16_add", {CapabilityAtomicFloat16AddEXT}},
    {"cl_intel_spirv_subgroups",
     "SPV_INTEL_subgroups",
     {CapabilitySubgroupShuffleINTEL, CapabilitySubgroupBufferBlockIOINTEL, CapabilitySubgroupImageBlockIOINTEL}},

    // DPC++ emits these unasked.
    {"__opencl_c_work_group_collective_functions",
     "SPV_KHR_uniform_group_instructions",
     {CapabilityGroupUniformArithmeticKHR}},
    {Always, "SPV_KHR_non_semantic_info", {}},
    {Always, "SPV_EXT_relaxed_printf_string_address_space", {}},
    {Always, "SPV_INTEL_fp_fast_math_mode", {CapabilityFPFastMathModeINTEL}},
    {Always, "SPV_INTEL_memory_access_aliasing", {CapabilityMemoryAccessAliasingINTEL}},
    {Always, "SPV_INTEL_optnone", {CapabilityOptNoneINTEL}},
    {Always, "SPV_INTEL_unstructured_loop_controls", {CapabilityUnstructuredLoopControlsINTEL}},
};

} // namespace

std::vector<std::string> spirVFeatures() {
  return {std::string(Always),         "cl_khr_expect_assume",
          "cl_khr_spirv_linkonce_odr", "cl_khr_spirv_no_integer_wrap_decoration",
          "cl_khr_spirv_queries",      "cl_intel_spirv_subgroups",
          "cl_intel_devicelib_assert", "cl_intel_global_variable_access"};
}

SpirVSupport spirVSupport(std::span<const std::string> Features) {
  const auto Has = [&](std::string_view Feature) { return std::ranges::find(Features, Feature) != Features.end(); };
  SpirVSupport Support;
  if (!Has(Always))
    return Support;
  // cl_khr_spirv_extended_debug_info would say the same, but the CTS rejects that name.
  Support.InstructionSets = {"OpenCL.std", "OpenCL.DebugInfo.100"};
  for (const Row &Entry : Rows) {
    if (!Has(Entry.Feature))
      continue;
    if (Entry.Extension)
      Support.Extensions.push_back(Entry.Extension);
    for (const Capability Added : Entry.Capabilities)
      if (std::ranges::count(Support.Capabilities, Added) == 0)
        Support.Capabilities.push_back(Added);
  }
  return Support;
}

} // namespace weft::abi
