#include "DeviceProbes.h"

#include "Failure.h"
#include "Workbench.h"

#include <fmt/format.h>

namespace weft::cli {
namespace {

using device::Profile;

/// Those that say which compiler or machine this is. The macros of features follow from the features.
constexpr const char *Macros[] = {"__NV_CL_C_VERSION",
                                  "__NVPTX__",
                                  "__CUDA_ARCH__",
                                  "cl_nv_pragma_unroll",
                                  "cl_nv_device_attribute_query",
                                  "__AMD__",
                                  "__AMDGCN__",
                                  "__AMDGPU__",
                                  "__AMDGCN_WAVEFRONT_SIZE",
                                  "cl_amd_device_attribute_query",
                                  "__GPU__",
                                  "__CPU__",
                                  "__SPIR__",
                                  "__SPIR64__",
                                  "__SPIRV__",
                                  "__x86_64__",
                                  "__aarch64__",
                                  "__linux__",
                                  "__APPLE__",
                                  "__clang__",
                                  "__clang_major__",
                                  "__clang_minor__",
                                  "FP_FAST_FMA",
                                  "FP_FAST_FMAF"};

struct FeatureProbe {
  const char *Feature;
  const char *Body;
  const char *Before = "";
  const char *Arguments = "";
};

constexpr FeatureProbe FeatureProbes[] = {
    {"__opencl_c_generic_address_space", "int *any = out; *any = 1;"},
    {"__opencl_c_work_group_collective_functions", "*out = work_group_reduce_add(*out);"},
    {"__opencl_c_program_scope_global_variables", "*out = ++count;", "global int count;"},
    {"__opencl_c_subgroups", "*out = sub_group_reduce_add(*out);"},
    {"__opencl_c_atomic_order_acq_rel",
     "atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_acq_rel, memory_scope_work_group);"},
    {"__opencl_c_atomic_order_seq_cst",
     "atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_seq_cst, memory_scope_work_group);"},
    {"__opencl_c_atomic_scope_device",
     "atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_relaxed, memory_scope_device);"},
    {"__opencl_c_atomic_scope_all_devices",
     "atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_relaxed, memory_scope_all_svm_devices);"},
    {"__opencl_c_read_write_images", "write_imagef(both, (int2)0, read_imagef(both, (int2)1));", "",
     ", read_write image2d_t both"},
    {"cl_khr_fp16", "half small = *out; *out = small * small;", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"},
};

struct OptionProbe {
  const char *Option;
  const char *Pattern = Option;
};

/// Weft takes these, but not every device does.
constexpr OptionProbe OwnOptions[] = {{"-O0"},
                                      {"-O1"},
                                      {"-O2"},
                                      {"-O3"},
                                      {"-g"},
                                      {"-Wall"},
                                      {"-Wextra"},
                                      {"-Wno-unused", "-Wno-*"},
                                      {"-UUNUSED", "-U*"},
                                      {"-cl-std=CL1.0"},
                                      {"-cl-std=CL1.1"},
                                      {"-cl-std=CL2.0"},
                                      {"-cl-std=CL3.0"},
                                      {"-cl-std=CL3.1"},
                                      {"-cl-strict-aliasing"},
                                      {"-cl-uniform-work-group-size"},
                                      {"-cl-no-subgroup-ifp"},
                                      {"-cl-fp32-correctly-rounded-divide-sqrt"}};

/// These only tune a vendor's code.
constexpr OptionProbe VendorOptions[] = {{"-cl-nv-verbose"},
                                         {"-cl-nv-maxrregcount=32", "-cl-nv-maxrregcount=*"},
                                         {"-cl-nv-opt-level=3", "-cl-nv-opt-level=*"},
                                         {"-nv-line-info"},
                                         {"-cl-intel-greater-than-4GB-buffer-required"},
                                         {"-cl-intel-256-GRF-per-thread"},
                                         {"-fno-bin-llvmir"},
                                         {"-fno-bin-amdil"}};

std::string programOf(const std::string &Body, const std::string &Before = "", const char *Arguments = "") {
  return fmt::format("{}\nkernel void k(global int *out{}) {{\n{}\n}}\n", Before, Arguments, Body);
}

void probeMacros(Workbench &Bench, abi::Dialect &Into) {
  std::string Body = "#ifdef __OPENCL_C_VERSION__\n*out = __OPENCL_C_VERSION__;\n#else\n*out = 110;\n#endif\n";
  for (const char *Name : Macros)
    Body += fmt::format("out += 2;\n#ifdef {0}\nout[0] = 1; out[1] = {0} + 0;\n#endif\n", Name);
  Bench.build(programOf(Body));
  const std::vector<cl_int> Words = Bench.run(1, 1, 2 * (std::size(Macros) + 1));
  Into.DefaultVersion = std::min(Words[0], 300);
  for (size_t Index = 1; const char *Name : Macros) {
    Into.Macros.push_back({Name, Words[2 * Index] != 0 ? std::to_string(Words[2 * Index + 1]) : ""});
    ++Index;
  }
}

void probeOptions(Workbench &Bench, abi::Dialect &Into) {
  const std::string Plain = programOf("*out = 1;");
  for (const auto &[Option, Pattern] : OwnOptions)
    if (Bench.tryBuild(Plain, Option) != CL_SUCCESS)
      Into.RefusedOptions.emplace_back(Pattern);
  for (const auto &[Option, Pattern] : VendorOptions)
    if (Bench.tryBuild(Plain, Option) == CL_SUCCESS)
      Into.IgnoredOptions.emplace_back(Pattern);
  Into.BadOptionsFailBuild = Bench.tryBuild(Plain, "-cl-no-such-option") == CL_BUILD_PROGRAM_FAILURE;
}

void probeConstants(Workbench &Bench, Profile &Into) {
  constexpr uint64_t LargestWorthProbing = 1 << 20;
  if (Into.ConstantBytes > LargestWorthProbing)
    return;
  const uint64_t Words = Into.ConstantBytes / 2;
  if (Bench.tryBuild(programOf("*out = table[*out];", fmt::format("constant int table[{}] = {{1, 2}};", Words))) !=
      CL_SUCCESS)
    Into.Compiler.TableBytes = Into.ConstantBytes;
  Bench.build(programOf("*out = table[1] + 1;", "", ", constant int *table"));
  try {
    Into.TakesLargeConstantBuffers = Bench.run(1, 1, Words).front() == 1;
  } catch (const Failure &) {
    Into.TakesLargeConstantBuffers = false;
  }
}

/// A prefix sum without barriers, whose last result is right only if all have stayed in step.
bool runsInWarps(Workbench &Bench, uint64_t Size) {
  Bench.build(programOf(
      fmt::format("volatile local int sums[2 * {0}]; volatile local int *own = sums + {0} + get_local_id(0);\n"
                  "own[-{0}] = 0; *own = 1;\n"
                  "for (int step = 1; step < {0}; step *= 2) *own += own[-step];\n"
                  "out[get_local_id(0)] = own[{0} - 1 - get_local_id(0)];",
                  Size)));
  return Bench.run(Size, Size, Size).front() == static_cast<cl_int>(Size);
}

} // namespace

void probeDevice(cl_device_id Device, Profile &Into) {
  Workbench Bench(Device);
  probeMacros(Bench, Into.Compiler);
  size_t GroupSize = Into.MaxGroupSize;
  driverOf(Device).clGetKernelWorkGroupInfo(Bench.kernel(), Device, CL_KERNEL_WORK_GROUP_SIZE, sizeof GroupSize,
                                            &GroupSize, nullptr);
  Into.KernelGroupSize = std::min<uint64_t>(GroupSize, Into.MaxGroupSize);
  probeOptions(Bench, Into.Compiler);
  const char *Newest = deviceText(Device, CL_DEVICE_VERSION).starts_with("OpenCL 3.") ? "-cl-std=CL3.0" : "";
  for (const auto &[Feature, Body, Before, Arguments] : FeatureProbes)
    if (!Into.has(Feature) && Bench.tryBuild(programOf(Body, Before, Arguments), Newest) == CL_SUCCESS)
      Into.UnlistedFeatures.emplace_back(Feature);
  Into.RunsInWarps = Into.Kind != device::DeviceKind::Cpu && Into.SubGroupSize <= Into.MaxGroupSize &&
                     runsInWarps(Bench, Into.SubGroupSize);
  probeConstants(Bench, Into);
}

} // namespace weft::cli
