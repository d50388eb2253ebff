// What the device offers. This is the target weft-profile, which the command line links too.
#pragma once

#include "weft/abi/Dialect.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::abi {
struct CompileRequest;
} // namespace weft::abi

namespace weft::device {

enum class DeviceKind : uint8_t { Cpu, Gpu, Accelerator };

/// Weft's own limits and features, or the fewer of a device that it stands in for.
struct Profile {
  std::string Name; ///< Empty for Weft's own.
  DeviceKind Kind = DeviceKind::Cpu;

  uint64_t MaxGroupSize = 4096;
  std::array<uint64_t, 3> MaxItemSizes{4096, 4096, 4096};
  uint64_t KernelGroupSize = 4096; ///< The most that CL_KERNEL_WORK_GROUP_SIZE says. Larger groups still run.
  uint64_t SubGroupSize = 16;
  uint64_t LocalBytes = 256 << 10;
  uint64_t ConstantBytes = 64 << 20;
  uint64_t ConstantArguments = 128;
  uint64_t ParameterBytes = 4096;
  uint64_t GlobalBytes = UINT64_MAX;     ///< The machine's memory bounds it too.
  uint64_t AllocationBytes = UINT64_MAX; ///< So it does this.
  uint64_t BaseAlignmentBytes = 128;     ///< Of a sub-buffer's origin.

  uint64_t Image2dSize = 16384;
  uint64_t Image3dSize = 2048;
  uint64_t ImageArraySize = 2048;
  uint64_t ImageBufferSize = 1ULL << 27;
  uint64_t ReadImageArguments = 128;
  uint64_t WriteImageArguments = 128;
  uint64_t SamplerArguments = 128;

  uint64_t SvmCapabilities = 0xf; ///< A cl_device_svm_capabilities.
  bool OutOfOrderQueues = true;
  bool NativeKernels = true;
  bool NonUniformGroups = true;
  bool HasSeparateMemory = false; ///< Of GlobalBytes, for all allocations together.
  bool RunsInWarps = false;       ///< Of SubGroupSize.
  bool TakesLargeConstantBuffers = false;

  std::string Vendor;
  uint64_t VendorId = 0;
  std::map<uint32_t, uint32_t> VendorQueries; ///< The answers to those of vendorQueries().
  abi::Dialect Compiler;

  /// Extensions and OpenCL C features, by name: abi::CompileRequest::Features.
  std::vector<std::string> Features;
  /// Those that programs may use, although the device does not report them.
  std::vector<std::string> UnlistedFeatures;

  /// Sets all that the compiler must know of the device.
  void describeIn(abi::CompileRequest &Request) const;

  /// Drops the optional features that are not listed, and those that need one which is dropped.
  void keepOnly(std::span<const std::string> Listed);

  bool has(std::string_view Feature) const;
  bool hasImages() const { return has("__opencl_c_images"); }
};

/// A query of a vendor's extension whose answer has 32 bits.
struct VendorQuery {
  const char *Name;
  uint32_t Number;
  const char *Extension;
};

std::span<const VendorQuery> vendorQueries();

/// Everything that Weft can do.
Profile ownProfile();

/// The profile of this process, which the settings choose. If that cannot be used, standard error is told why once,
/// and this is Weft's own.
const Profile &profile();
bool profileIsUsable();

// These give nothing for a bad profile, and a Problem that names the field.
std::optional<Profile> parseProfile(std::string_view Text, std::string &Problem);
std::optional<Profile> loadProfile(const std::string &NameOrPath, std::string &Problem);
/// Whether loadProfile takes it for a path, and not for the name of a profile that comes with Weft.
bool namesProfileFile(std::string_view NameOrPath);

std::string writeProfile(const Profile &Described);

/// The cl_version of an extension or a feature.
uint32_t featureVersion(std::string_view Feature);

} // namespace weft::device
