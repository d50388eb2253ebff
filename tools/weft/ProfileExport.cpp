#include "ProfileExport.h"

#include "DeviceProbes.h"
#include "Failure.h"
#include "OpenCl.h"
#include "WholeFile.h"
#include "weft/device/Profile.h"
#include "weft/process/Installation.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>

namespace weft::cli {
namespace {

using device::Profile;

struct Candidate {
  cl_device_id Device;
  std::string Label;
  bool IsWeft;
};

std::vector<Candidate> listDevices() {
  std::vector<Candidate> All;
  for (cl_platform_id Platform : loaderPlatforms())
    for (cl_device_id Device : devicesOf(Platform))
      All.push_back({Device, fmt::format("{} ({})", deviceText(Device, CL_DEVICE_NAME), platformName(Platform)),
                     platformName(Platform) == "Weft"});
  return All;
}

cl_device_id chooseDevice(const std::string &Wanted) {
  const std::vector<Candidate> All = listDevices();
  if (All.empty())
    throw Failure("the OpenCL loader offers no device");
  std::vector<cl_device_id> Matches;
  std::string Listing;
  for (size_t I = 0; I < All.size(); ++I) {
    if (Wanted == std::to_string(I))
      return All[I].Device;
    if (Wanted.empty() ? !All[I].IsWeft || All.size() == 1 : All[I].Label.find(Wanted) != std::string::npos)
      Matches.push_back(All[I].Device);
    Listing += fmt::format("\n  {}  {}", I, All[I].Label);
  }
  if (Matches.size() != 1)
    throw Failure("name one of these devices with --device:" + Listing, ExitCode::BadUsage);
  return Matches[0];
}

/// Before OpenCL 3.0, the version and other queries implied what are now features.
std::set<std::string> featuresOf(cl_device_id Device) {
  std::set<std::string> Features{"__opencl_c_int64"};
  std::istringstream Extensions(deviceText(Device, CL_DEVICE_EXTENSIONS));
  for (std::string Name; Extensions >> Name;)
    Features.insert(Name);
  for (const cl_name_version &Feature : deviceList<cl_name_version>(Device, CL_DEVICE_OPENCL_C_FEATURES))
    Features.insert(Feature.name);

  const bool HasImages = deviceValue<cl_bool>(Device, CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
  const bool Is2 = deviceText(Device, CL_DEVICE_OPENCL_C_VERSION).starts_with("OpenCL C 2.");
  const std::pair<bool, const char *> Implied[] = {
      {HasImages, "__opencl_c_images"},
      {Features.contains("cl_khr_fp64"), "__opencl_c_fp64"},
      {Features.contains("cl_khr_3d_image_writes"), "__opencl_c_3d_image_writes"},
      {Features.contains("cl_khr_subgroups"), "__opencl_c_subgroups"},
      {Is2 && HasImages, "__opencl_c_read_write_images"},
      {Is2, "__opencl_c_atomic_order_acq_rel"},
      {Is2, "__opencl_c_atomic_order_seq_cst"},
      {Is2, "__opencl_c_atomic_scope_all_devices"},
      {Is2, "__opencl_c_atomic_scope_device"},
      {Is2, "__opencl_c_device_enqueue"},
      {Is2, "__opencl_c_generic_address_space"},
      {Is2, "__opencl_c_pipes"},
      {Is2, "__opencl_c_program_scope_global_variables"},
      {Is2, "__opencl_c_work_group_collective_functions"}};
  for (const auto &[Holds, Name] : Implied)
    if (Holds)
      Features.insert(Name);
  return Features;
}

/// A profile only takes away, so each limit is the lower of the device's and Weft's own.
void readLimits(cl_device_id Device, Profile &Into) {
  const auto Lower = [&](uint64_t &Limit, cl_device_info Query) {
    const uint64_t Narrow = deviceValue<cl_uint>(Device, Query); // The queries give 32 or 64 bits.
    if (const auto Value = deviceValue<uint64_t>(Device, Query, Narrow); Value != 0)
      Limit = std::min(Limit, Value);
  };
  Lower(Into.MaxGroupSize, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  Lower(Into.LocalBytes, CL_DEVICE_LOCAL_MEM_SIZE);
  Lower(Into.ConstantBytes, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  Lower(Into.ConstantArguments, CL_DEVICE_MAX_CONSTANT_ARGS);
  Lower(Into.ParameterBytes, CL_DEVICE_MAX_PARAMETER_SIZE);
  Lower(Into.GlobalBytes, CL_DEVICE_GLOBAL_MEM_SIZE);
  Lower(Into.AllocationBytes, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  Lower(Into.Image2dSize, CL_DEVICE_IMAGE2D_MAX_WIDTH);
  Lower(Into.Image2dSize, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
  for (cl_device_info Query : {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH})
    Lower(Into.Image3dSize, Query);
  Lower(Into.ImageArraySize, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  Lower(Into.ImageBufferSize, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
  Lower(Into.ReadImageArguments, CL_DEVICE_MAX_READ_IMAGE_ARGS);
  Lower(Into.WriteImageArguments, CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
  Lower(Into.SamplerArguments, CL_DEVICE_MAX_SAMPLERS);

  const std::vector<size_t> Sizes = deviceList<size_t>(Device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (size_t D = 0; D < std::min(Sizes.size(), Into.MaxItemSizes.size()); ++D)
    Into.MaxItemSizes[D] = std::min<uint64_t>(Into.MaxGroupSize, Sizes[D]);
  Into.BaseAlignmentBytes =
      std::max<uint64_t>(Into.BaseAlignmentBytes, deviceValue<cl_uint>(Device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
}

/// No core query gives it, so this tries the vendors' own, then the preferred multiple of a group's size.
uint64_t subGroupSizeOf(cl_device_id Device, uint64_t IfUnknown) {
  constexpr uint64_t Possible[] = {4, 8, 16, 32, 64};
  for (const uint64_t Size : {uint64_t{deviceValue<cl_uint>(Device, CL_DEVICE_WARP_SIZE_NV)},
                              uint64_t{deviceValue<cl_uint>(Device, CL_DEVICE_WAVEFRONT_WIDTH_AMD)},
                              uint64_t{deviceValue<size_t>(Device, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)}})
    if (std::find(std::begin(Possible), std::end(Possible), Size) != std::end(Possible))
      return Size;
  return IfUnknown;
}

Profile profileOf(cl_device_id Device) {
  Profile Result = device::ownProfile();
  Result.Name = deviceText(Device, CL_DEVICE_NAME);
  const auto Type = deviceValue<cl_device_type>(Device, CL_DEVICE_TYPE);
  Result.Kind = (Type & CL_DEVICE_TYPE_GPU) != 0   ? device::DeviceKind::Gpu
                : (Type & CL_DEVICE_TYPE_CPU) != 0 ? device::DeviceKind::Cpu
                                                   : device::DeviceKind::Accelerator;
  readLimits(Device, Result);
  Result.SubGroupSize = subGroupSizeOf(Device, Result.SubGroupSize);
  Result.SvmCapabilities &= deviceValue<cl_device_svm_capabilities>(Device, CL_DEVICE_SVM_CAPABILITIES);
  Result.OutOfOrderQueues = (deviceValue<cl_command_queue_properties>(Device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) &
                             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  Result.NativeKernels =
      (deviceValue<cl_device_exec_capabilities>(Device, CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0;
  Result.NonUniformGroups = deviceValue<cl_bool>(Device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                                                 deviceText(Device, CL_DEVICE_VERSION).starts_with("OpenCL 2.")) != 0;
  const std::set<std::string> Offered = featuresOf(Device);
  std::erase_if(Result.Features, [&](const std::string &Name) { return !Offered.contains(Name); });
  Result.HasSeparateMemory = deviceValue<cl_bool>(Device, CL_DEVICE_HOST_UNIFIED_MEMORY, CL_TRUE) == CL_FALSE;
  Result.Vendor = deviceText(Device, CL_DEVICE_VENDOR);
  Result.VendorId = deviceValue<cl_uint>(Device, CL_DEVICE_VENDOR_ID);
  for (const auto &[Name, Number, Extension] : device::vendorQueries())
    if (Offered.contains(Extension) && deviceBytes(Device, Number).size() == sizeof(cl_uint))
      Result.VendorQueries[Number] = deviceValue<cl_uint>(Device, Number);
  if (deviceValue<cl_bool>(Device, CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE)
    probeDevice(Device, Result);
  return Result;
}

} // namespace

void exportProfile(const ExportCommand &Command) {
  writeFile(Command.Output, device::writeProfile(profileOf(chooseDevice(Command.Device))));
}

void listProfiles() {
  const std::filesystem::directory_iterator Files(installationPrefix() + "/share/weft/profiles");
  for (const std::filesystem::path &File : std::set<std::filesystem::path>(begin(Files), end(Files)))
    fmt::print("{}\n", File.stem().string());
}

} // namespace weft::cli
