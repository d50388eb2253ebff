#include "Platform.h"

#include "weft/abi/OpenClVersion.h"
#include "weft/build/HostCode.h"
#include "weft/device/Profile.h"

#include <algorithm>
#include <array>

namespace weft {
namespace {

/// All devices have the same extensions, so the platform has them too. The loader asks for these before anything else.
void queryPlatform(cl_platform_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_PLATFORM_PROFILE: return Out.writeString("FULL_PROFILE");
  case CL_PLATFORM_VERSION: return Out.writeString(openClVersionText());
  case CL_PLATFORM_NUMERIC_VERSION: return Out.write<cl_version>(openClVersion());
  case CL_PLATFORM_NAME: return Out.writeString("Weft");
  case CL_PLATFORM_VENDOR: return Out.writeString(Device::vendor());
  case CL_PLATFORM_EXTENSIONS: return writeNames(Out, listFeatures(false));
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return Out.writeArray<cl_name_version>(listFeatures(false));
  case CL_PLATFORM_HOST_TIMER_RESOLUTION: return Out.write<cl_ulong>(1);
  case CL_PLATFORM_ICD_SUFFIX_KHR: return Out.writeString("WEFT");
  default: refuseQuery();
  }
}

void requirePlatformOrNull(cl_platform_id Handle) {
  if (Handle)
    unwrap<Platform>(Handle);
}

template <class T> void listHandles(std::span<T *const> All, cl_uint Room, HandleOf<T> *Handles, cl_uint *CountOut) {
  if (Handles)
    std::ranges::transform(All.first(std::min<size_t>(Room, All.size())), Handles, wrap<T>);
  if (CountOut)
    *CountOut = All.size();
}

template <class Handle> void requireRoomForList(cl_uint Room, const Handle *Handles, const cl_uint *CountOut) {
  require(Handles ? Room != 0 : CountOut != nullptr, CL_INVALID_VALUE, "there is nowhere to put the answer");
}

} // namespace

cl_version openClVersion() {
  static const cl_version Version = CL_MAKE_VERSION(3, abi::hasOpenCl31(device::profile().Features) ? 1 : 0, 0);
  return Version;
}

std::string openClVersionText() {
  return "OpenCL 3." + std::to_string(CL_VERSION_MINOR(openClVersion())) + " Weft " WEFT_VERSION;
}

std::vector<Device *> devicesOfType(cl_device_type Type) {
  constexpr cl_device_type Known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                   CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require(Type == CL_DEVICE_TYPE_ALL || (Type != 0 && (Type & ~Known) == 0), CL_INVALID_DEVICE_TYPE,
          "device_type is not valid");
  std::vector<Device *> Found = Platform::devices();
  if (const std::string Problem = Found.empty() ? build::diagnoseProcessor() : ""; !Problem.empty())
    refuse(CL_DEVICE_NOT_FOUND, Problem);
  if ((Type & Device::type()) == 0)
    Found.resize(std::min<size_t>(Found.size(), (Type & CL_DEVICE_TYPE_DEFAULT) != 0 ? 1 : 0));
  require(!Found.empty(), CL_DEVICE_NOT_FOUND, "there is no device of that type; WEFT_PROFILE chooses the type");
  return Found;
}

cl_name_version namedVersion(std::string_view Name, cl_version Version) {
  cl_name_version Entry{Version};
  Name.copy(Entry.name, sizeof Entry.name - 1);
  return Entry;
}

std::vector<cl_name_version> listFeatures(bool OfLanguage) {
  std::vector<cl_name_version> Entries;
  for (const std::string &Name : device::profile().Features)
    if (Name.starts_with("__opencl_c_") == OfLanguage)
      Entries.push_back(namedVersion(Name, device::featureVersion(Name)));
  return Entries;
}

void writeNames(const InfoWriter &Out, std::span<const cl_name_version> Entries) {
  std::string Names;
  for (const cl_name_version &Entry : Entries)
    Names.append(Names.empty() ? "" : " ").append(Entry.name);
  Out.writeString(Names);
}

} // namespace weft

using namespace weft;

cl_int clGetPlatformIDs(cl_uint Room, cl_platform_id *Platforms, cl_uint *CountOut) {
  return apiCall(nullptr, [&] {
    requireRoomForList(Room, Platforms, CountOut);
    static const auto Only = [] {
      HandleHeader::DispatchTable = dispatchTable();
      check::host::startWatching();
      return std::array{&Platform::get()};
    }();
    listHandles<Platform>(Only, Room, Platforms, CountOut);
  });
}

WEFT_EXPORT cl_int clGetPlatformInfo(cl_platform_id Handle, cl_platform_info Name, size_t Room, void *Value,
                                     size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    requirePlatformOrNull(Handle);
    queryPlatform(Name, {Room, Value, SizeOut});
  });
}

cl_int clGetDeviceIDs(cl_platform_id Handle, cl_device_type Type, cl_uint Room, cl_device_id *Devices,
                      cl_uint *CountOut) {
  return apiCall(Handle, [&] {
    requirePlatformOrNull(Handle);
    requireRoomForList(Room, Devices, CountOut);
    if (CountOut)
      *CountOut = 0;
    listHandles<Device>(devicesOfType(Type), Room, Devices, CountOut);
  });
}

// The compiler's process ends by itself when it is idle.
cl_int clUnloadPlatformCompiler(cl_platform_id Handle) {
  return apiCall(Handle, [&] { unwrap<Platform>(Handle); });
}

cl_int clUnloadCompiler() { return CL_SUCCESS; }
