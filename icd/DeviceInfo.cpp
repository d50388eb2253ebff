#include "CommandBuffer.h"
#include "Platform.h"

#include "weft/abi/Launch.h"
#include "weft/abi/SpirV.h"
#include "weft/build/HostCode.h"
#include "weft/device/Groups.h"
#include "weft/device/Machine.h"
#include "weft/device/Processor.h"
#include "weft/device/Profile.h"
#include "weft/runtime/DeviceQueue.h"
#include "weft/runtime/Pipe.h"
#include "weft/runtime/Printer.h"
#include "weft/settings/Semantics.h"
#include "weft/settings/Settings.h"

#include <array>
#include <bit>

namespace weft {
namespace {

using device::Profile;
using device::profile;

// DPC++ lists only a device with Intel's vendor id and a driver version of Intel's form.
constexpr cl_uint SyclVendorId = 0x8086;
constexpr char SyclDriverVersion[] = "2025.20.10.0.21_160000";

/// The format is fixed, and has no way to say that no submission has been made.
constexpr char NoConformanceVersion[] = "v0000-01-01-00";

// More of each work too.
constexpr cl_uint PipeArguments = 32, PipeReservations = 16, DeviceQueues = 16;

constexpr size_t SubGroupSizes[] = {4, 8, 16, 32, 64};
constexpr cl_device_fp_config FullFloatConfig =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

uint64_t ifFeature(std::string_view Feature, uint64_t Value) { return profile().has(Feature) ? Value : 0; }
uint64_t ifPipes(uint64_t Value) { return ifFeature("__opencl_c_pipes", Value); }
uint64_t ifEnqueue(uint64_t Value) { return ifFeature("__opencl_c_device_enqueue", Value); }
uint64_t ifImages(uint64_t Value) { return profile().hasImages() ? Value : 0; }

/// For the queries of an extension, which a device without it does not know.
InfoWriter onlyWith(std::string_view Extension, InfoWriter Out) {
  if (!profile().has(Extension))
    refuseQuery();
  return Out;
}

std::string nameOf(const Device &Subject) {
  std::string Name = "Weft on " + device::processorName();
  if (!profile().Name.empty())
    Name += " as " + profile().Name;
  if (Platform::devices().size() > 1)
    Name += " #" + std::to_string(Subject.rootIndex());
  return Name;
}

/// A UUID of version 8, whose bits are the maker's own, that depends on the text alone.
std::array<cl_uchar, CL_UUID_SIZE_KHR> uuidOf(const std::string &Text) {
  const std::array<uint64_t, 2> Halves{std::hash<std::string>()(Text), std::hash<std::string>()(Text + Text)};
  auto Bytes = std::bit_cast<std::array<cl_uchar, CL_UUID_SIZE_KHR>>(Halves);
  Bytes[6] = (Bytes[6] & 0x0f) | 0x80;
  Bytes[8] = (Bytes[8] & 0x3f) | 0x80;
  return Bytes;
}

std::string identityOf(const Device &Subject) {
  std::string Identity = nameOf(Subject);
  for (const Device *Part = &Subject; Part->parent(); Part = Part->parent())
    Identity += '/' + std::to_string(Part->team()[0]) + '+' + std::to_string(Part->team().size());
  return Identity;
}

cl_uint nativeWidth(size_t ElementBytes) {
  const cl_uint RegisterBits =
      processSemantics().Reference ? 128 : abi::factsOf(build::hostCodeOptions().Instructions).RegisterBits;
  return std::min<cl_uint>(RegisterBits / 8 / ElementBytes, 16);
}

/// The newest OpenCL C that the device has all of, with all that is older.
cl_version wholeLanguageVersion() {
  const Profile &Offered = profile();
  const auto Has = [&](const char *Feature) { return Offered.has(std::string("__opencl_c_") + Feature); };
  // Each of these brings the features that it needs.
  const bool Is2 = Has("pipes") && Has("device_enqueue") && Has("atomic_order_seq_cst") &&
                   Has("atomic_scope_all_devices") && Has("work_group_collective_functions") &&
                   Offered.NonUniformGroups &&
                   (!Offered.hasImages() || (Has("3d_image_writes") && Has("read_write_images")));
  return Is2 ? CL_MAKE_VERSION(2, 0, 0) : CL_MAKE_VERSION(1, 2, 0);
}

std::vector<cl_name_version> languageVersions() {
  std::vector<cl_name_version> Versions;
  for (const cl_version Version : {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0), CL_MAKE_VERSION(1, 2, 0),
                                   CL_MAKE_VERSION(2, 0, 0), CL_MAKE_VERSION(3, 0, 0), CL_MAKE_VERSION(3, 1, 0)})
    if (CL_VERSION_MAJOR(Version) == 2 ? Version == wholeLanguageVersion() : Version <= openClVersion())
      Versions.push_back(namedVersion("OpenCL C", Version));
  return Versions;
}

std::vector<cl_name_version> intermediateLanguages(bool VersionInName) {
  std::vector<cl_name_version> Versions;
  for (uint32_t Minor = 0; profile().has("cl_khr_il_program") && Minor <= abi::NewestSpirVMinorVersion; ++Minor)
    Versions.push_back(
        namedVersion(VersionInName ? "SPIR-V_1." + std::to_string(Minor) : "SPIR-V", CL_MAKE_VERSION(1, Minor, 0)));
  return Versions;
}

std::vector<cl_device_partition_property> partitionKinds(const Device &Subject) {
  if (Subject.team().size() == 1)
    return {0};
  std::vector<cl_device_partition_property> Kinds{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
  if (affinityDomains(Subject) != 0)
    Kinds.push_back(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  return Kinds;
}

cl_device_atomic_capabilities atomicCapabilities() {
  return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
         ifFeature("__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
         ifFeature("__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
         ifFeature("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
         ifFeature("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
}

/// Each bit of cl_device_fp_atomic_capabilities_ext has an OpenCL C feature.
cl_bitfield floatAtomics(const std::string &Type) {
  cl_bitfield Bits = 0;
  for (const auto &[Space, Shift] : {std::pair{"_global", 0}, {"_local", 16}})
    for (const auto &[Operation, Bit] : {std::pair{"load_store", 1}, {"add", 2}, {"min_max", 4}})
      Bits |= ifFeature("__opencl_c_ext_" + Type + Space + "_atomic_" + Operation, Bit << Shift);
  return Bits;
}

void queryExtensions(const Device &Subject, cl_device_info Name, InfoWriter Out) {
  constexpr cl_bitfield FullSharing =
      CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
      CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  const auto Spirv = [] { return abi::spirVSupport(profile().Features); };
  switch (Name) {
  case CL_DEVICE_UUID_KHR: return onlyWith("cl_khr_device_uuid", Out).writeArray<cl_uchar>(uuidOf(identityOf(Subject)));
  case CL_DRIVER_UUID_KHR: return onlyWith("cl_khr_device_uuid", Out).writeArray<cl_uchar>(uuidOf(openClVersionText()));
  case CL_DEVICE_LUID_VALID_KHR: return onlyWith("cl_khr_device_uuid", Out).write<cl_bool>(CL_FALSE);
  case CL_DEVICE_LUID_KHR: return onlyWith("cl_khr_device_uuid", Out).write<std::array<cl_uchar, CL_LUID_SIZE_KHR>>({});
  case CL_DEVICE_NODE_MASK_KHR: return onlyWith("cl_khr_device_uuid", Out).write<cl_uint>(0);
  case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
    return onlyWith("cl_khr_integer_dot_product", Out)
        .write<cl_bitfield>(
            CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
            ifFeature("__opencl_c_integer_dot_product_input_4x8bit", CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR));
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
    return onlyWith("cl_khr_integer_dot_product", Out)
        .write<cl_device_integer_dot_product_acceleration_properties_khr>({});
  case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:
    return onlyWith("cl_ext_float_atomics", Out).write<cl_bitfield>(floatAtomics("fp16"));
  case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:
    return onlyWith("cl_ext_float_atomics", Out).write<cl_bitfield>(floatAtomics("fp32"));
  case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT:
    return onlyWith("cl_ext_float_atomics", Out).write<cl_bitfield>(floatAtomics("fp64"));
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
    return onlyWith("cl_intel_required_subgroup_size", Out).writeArray<size_t>(SubGroupSizes);
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    return onlyWith("cl_intel_unified_shared_memory", Out).write<cl_bitfield>(FullSharing);
  case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
    return onlyWith("cl_intel_unified_shared_memory", Out)
        .write<cl_bitfield>((profile().SvmCapabilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 ? FullSharing : 0);
  case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
    return onlyWith("cl_khr_command_buffer", Out)
        .write<cl_bitfield>(CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                            ifEnqueue(CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR) |
                            ifFeature(MutableDispatch, CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR));
  case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
    return onlyWith("cl_khr_command_buffer", Out).write<cl_command_queue_properties>(Device::queueProperties());
  case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:
    return onlyWith("cl_khr_command_buffer", Out).write<cl_command_queue_properties>(0);
  case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR:
    return onlyWith(MutableDispatch, Out).write<cl_bitfield>(UpdatableFields);
  case CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR:
    return onlyWith("cl_khr_kernel_clock", Out)
        .write<cl_bitfield>(
            ifFeature("__opencl_c_kernel_clock_scope_device", CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR) |
            ifFeature("__opencl_c_kernel_clock_scope_work_group", CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR) |
            ifFeature("__opencl_c_kernel_clock_scope_sub_group", CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR));
  // The version that -cl-std=CLC++ means. 2021 does not fit in a cl_version.
  case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:
    return onlyWith("cl_ext_cxx_for_opencl", Out).write<cl_version>(CL_MAKE_VERSION(1, 0, 0));
  case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
    return onlyWith("cl_khr_spirv_queries", Out).writeArray<const char *>(Spirv().InstructionSets);
  case CL_DEVICE_SPIRV_EXTENSIONS_KHR:
    return onlyWith("cl_khr_spirv_queries", Out).writeArray<const char *>(Spirv().Extensions);
  case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
    return onlyWith("cl_khr_spirv_queries", Out).writeArray<cl_uint>(Spirv().Capabilities);
  default:
    if (!profile().VendorQueries.contains(Name))
      refuseQuery();
    return Out.write<cl_uint>(profile().VendorQueries.at(Name));
  }
}

void queryLanguage(const Device &Subject, cl_device_info Name, InfoWriter Out) {
  const Profile &Limits = profile();
  switch (Name) {
  case CL_DEVICE_OPENCL_C_VERSION:
    return Out.writeString(CL_VERSION_MAJOR(wholeLanguageVersion()) == 2 ? "OpenCL C 2.0 Weft" : "OpenCL C 1.2 Weft");
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return Out.writeArray<cl_name_version>(languageVersions());
  case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: return Out.write<cl_version>(wholeLanguageVersion());
  case CL_DEVICE_OPENCL_C_FEATURES: return Out.writeArray<cl_name_version>(listFeatures(true));
  case CL_DEVICE_IL_VERSION: return writeNames(Out, intermediateLanguages(true));
  case CL_DEVICE_ILS_WITH_VERSION: return Out.writeArray<cl_name_version>(intermediateLanguages(false));
  case CL_DEVICE_BUILT_IN_KERNELS: return Out.writeString("");
  case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return Out.writeArray<cl_name_version>({});
  // Weft fills its vectors with work-items, so scalar code is the fastest.
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: return Out.write<cl_uint>(1);
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return Out.write<cl_uint>(ifFeature("cl_khr_fp64", 1));
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return Out.write<cl_uint>(ifFeature("cl_khr_fp16", 1));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return Out.write<cl_uint>(nativeWidth(1));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return Out.write<cl_uint>(nativeWidth(2));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return Out.write<cl_uint>(nativeWidth(4));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: return Out.write<cl_uint>(nativeWidth(8));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return Out.write<cl_uint>(ifFeature("cl_khr_fp64", nativeWidth(8)));
  case CL_DEVICE_HALF_FP_CONFIG: return Out.write<cl_device_fp_config>(ifFeature("cl_khr_fp16", FullFloatConfig));
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return Out.write<cl_device_fp_config>(FullFloatConfig | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  case CL_DEVICE_DOUBLE_FP_CONFIG: return Out.write<cl_device_fp_config>(ifFeature("cl_khr_fp64", FullFloatConfig));
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return Out.write<cl_device_atomic_capabilities>(atomicCapabilities());
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return Out.write<cl_device_atomic_capabilities>(atomicCapabilities() | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                                    ifImages(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM));
  case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
  case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return Out.write<cl_uint>(0);
  case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: return Out.write<cl_bool>(Limits.NonUniformGroups);
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return Out.write<cl_bool>(Limits.has("__opencl_c_work_group_collective_functions"));
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    return Out.write<cl_bool>(Limits.has("__opencl_c_generic_address_space"));
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return Out.write<size_t>(ifFeature("__opencl_c_program_scope_global_variables", Limits.ConstantBytes));
  case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    return Out.write<cl_uint>(
        ifFeature("__opencl_c_subgroups", std::max<uint64_t>(Limits.MaxGroupSize / SubGroupSizes[0], 1)));
  case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: return Out.write<cl_bool>(Limits.has("cl_khr_subgroups"));
  case CL_DEVICE_PRINTF_BUFFER_SIZE: return Out.write<size_t>(Printer::MaxCallBytes);
  case CL_DEVICE_PIPE_SUPPORT: return Out.write<cl_bool>(ifPipes(CL_TRUE));
  case CL_DEVICE_MAX_PIPE_ARGS: return Out.write<cl_uint>(ifPipes(PipeArguments));
  case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: return Out.write<cl_uint>(ifPipes(PipeReservations));
  case CL_DEVICE_PIPE_MAX_PACKET_SIZE: return Out.write<cl_uint>(ifPipes(Pipe::MaxPacketBytes));
  case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    return Out.write<cl_bitfield>(ifEnqueue(CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT));
  case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: return Out.write<cl_uint>(ifEnqueue(DeviceQueue::PreferredBytes));
  case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: return Out.write<cl_uint>(ifEnqueue(DeviceQueue::MaxBytes));
  case CL_DEVICE_MAX_ON_DEVICE_QUEUES: return Out.write<cl_uint>(ifEnqueue(DeviceQueues));
  case CL_DEVICE_MAX_ON_DEVICE_EVENTS: return Out.write<cl_uint>(ifEnqueue(DeviceQueue::MaxEvents));
  default: return queryExtensions(Subject, Name, Out);
  }
}

void queryLimits(const Device &Subject, cl_device_info Name, InfoWriter Out) {
  const Profile &Limits = profile();
  switch (Name) {
  // Applications cut their sums by this number, and may count on that many groups to run at once.
  case CL_DEVICE_MAX_COMPUTE_UNITS: return Out.write<cl_uint>(processSemantics().Reference ? 1 : Subject.team().size());
  case CL_DEVICE_MAX_CLOCK_FREQUENCY: return Out.write<cl_uint>(device::clockMegahertz());
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return Out.write<cl_uint>(3);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return Out.writeArray<size_t>(Limits.MaxItemSizes);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return Out.write<size_t>(Limits.MaxGroupSize);
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return Out.write<size_t>(
        std::min(Limits.RunsInWarps ? Limits.SubGroupSize : device::PreferredRowMultiple, Limits.MaxGroupSize));
  case CL_DEVICE_ADDRESS_BITS: return Out.write<cl_uint>(64);
  case CL_DEVICE_GLOBAL_MEM_SIZE: return Out.write<cl_ulong>(Device::globalBytes());
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return Out.write<cl_ulong>(Device::maxAllocationBytes());
  case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return Out.write<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
  case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return Out.write<cl_uint>(64);
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return Out.write<cl_ulong>(device::lastLevelCacheBytes());
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return Out.write<cl_uint>(8 * Limits.BaseAlignmentBytes);
  case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return Out.write<cl_uint>(abi::MemoryAlignment);
  case CL_DEVICE_MAX_PARAMETER_SIZE: return Out.write<size_t>(Limits.ParameterBytes);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    return Out.write<cl_ulong>(std::min(Limits.ConstantBytes, Device::maxAllocationBytes()));
  case CL_DEVICE_MAX_CONSTANT_ARGS: return Out.write<cl_uint>(Limits.ConstantArguments);
  case CL_DEVICE_LOCAL_MEM_TYPE:
    return Out.write<cl_device_local_mem_type>(Limits.Kind == device::DeviceKind::Cpu ? CL_GLOBAL : CL_LOCAL);
  case CL_DEVICE_LOCAL_MEM_SIZE: return Out.write<cl_ulong>(Limits.LocalBytes);
  case CL_DEVICE_SVM_CAPABILITIES: return Out.write<cl_device_svm_capabilities>(Limits.SvmCapabilities);
  case CL_DEVICE_IMAGE_SUPPORT: return Out.write<cl_bool>(Limits.hasImages());
  case CL_DEVICE_MAX_READ_IMAGE_ARGS: return Out.write<cl_uint>(ifImages(Limits.ReadImageArguments));
  case CL_DEVICE_MAX_WRITE_IMAGE_ARGS: return Out.write<cl_uint>(ifImages(Limits.WriteImageArguments));
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    return Out.write<cl_uint>(ifFeature("__opencl_c_read_write_images", Limits.WriteImageArguments));
  case CL_DEVICE_MAX_SAMPLERS: return Out.write<cl_uint>(ifImages(Limits.SamplerArguments));
  case CL_DEVICE_IMAGE2D_MAX_WIDTH:
  case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return Out.write<size_t>(ifImages(Limits.Image2dSize));
  case CL_DEVICE_IMAGE3D_MAX_WIDTH:
  case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
  case CL_DEVICE_IMAGE3D_MAX_DEPTH: return Out.write<size_t>(ifImages(Limits.Image3dSize));
  case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return Out.write<size_t>(ifImages(Limits.ImageBufferSize));
  case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return Out.write<size_t>(ifImages(Limits.ImageArraySize));
  case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
  case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return Out.write<cl_uint>(ifFeature("cl_khr_image2d_from_buffer", 1));
  default: return queryLanguage(Subject, Name, Out);
  }
}

void queryDevice(const Device &Subject, cl_device_info Name, InfoWriter Out) {
  const uint32_t Units = Subject.team().size();
  switch (Name) {
  case CL_DEVICE_TYPE: return Out.write<cl_device_type>(Device::type());
  case CL_DEVICE_PLATFORM: return Out.write<cl_platform_id>(wrap(&Platform::get()));
  case CL_DEVICE_NAME: return Out.writeString(nameOf(Subject));
  case CL_DEVICE_VENDOR: return Out.writeString(Device::vendor());
  case CL_DEVICE_VENDOR_ID:
    return Out.write<cl_uint>(settings().Sycl ? SyclVendorId : settings().AsVendor ? profile().VendorId : 0);
  case CL_DRIVER_VERSION: return Out.writeString(settings().Sycl ? SyclDriverVersion : WEFT_VERSION);
  case CL_DEVICE_PROFILE: return Out.writeString("FULL_PROFILE");
  case CL_DEVICE_VERSION: return Out.writeString(openClVersionText());
  case CL_DEVICE_NUMERIC_VERSION: return Out.write<cl_version>(openClVersion());
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return Out.writeString(NoConformanceVersion);
  case CL_DEVICE_EXTENSIONS: return writeNames(Out, listFeatures(false));
  case CL_DEVICE_EXTENSIONS_WITH_VERSION: return Out.writeArray<cl_name_version>(listFeatures(false));
  case CL_DEVICE_AVAILABLE:
  case CL_DEVICE_COMPILER_AVAILABLE:
  case CL_DEVICE_LINKER_AVAILABLE:
  case CL_DEVICE_ENDIAN_LITTLE:
  case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return Out.write<cl_bool>(CL_TRUE);
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return Out.write<cl_bool>(!profile().HasSeparateMemory);
  case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return Out.write<cl_bool>(CL_FALSE);
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return Out.write<size_t>(1);
  case CL_DEVICE_EXECUTION_CAPABILITIES:
    return Out.write<cl_device_exec_capabilities>(CL_EXEC_KERNEL |
                                                  (profile().NativeKernels ? CL_EXEC_NATIVE_KERNEL : 0));
  case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES: return Out.write<cl_command_queue_properties>(Device::queueProperties());
  case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    return Out.write<cl_bitfield>(ifEnqueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE));
  case CL_DEVICE_PARENT_DEVICE: return Out.write<cl_device_id>(wrap(Subject.parent()));
  case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return Out.write<cl_uint>(Units > 1 ? Units : 0);
  case CL_DEVICE_PARTITION_PROPERTIES: return Out.writeArray<cl_device_partition_property>(partitionKinds(Subject));
  case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return Out.write<cl_device_affinity_domain>(affinityDomains(Subject));
  case CL_DEVICE_PARTITION_TYPE: return Out.writeArray<cl_device_partition_property>(Subject.partition());
  case CL_DEVICE_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.parent() ? Subject.applicationCount() : 1);
  default: return queryLimits(Subject, Name, Out);
  }
}

} // namespace
} // namespace weft

using namespace weft;

cl_int clGetDeviceInfo(cl_device_id Handle, cl_device_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { queryDevice(unwrap<Device>(Handle), Name, {Room, Value, SizeOut}); });
}
