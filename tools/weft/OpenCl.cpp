#include "OpenCl.h"

#include "Failure.h"
#include "Registration.h"

#include <dlfcn.h>

namespace weft::cli {
namespace {

template <class Function> Function *loadFunction(const std::string &Library, const char *Name) {
  void *Handle = dlopen(Library.c_str(), RTLD_NOW);
  void *Address = Handle ? dlsym(Handle, Name) : nullptr;
  if (!Address)
    throw Failure(dlerror());
  return reinterpret_cast<Function *>(Address);
}

std::vector<cl_platform_id> listPlatforms(decltype(clGetPlatformIDs) *List) {
  cl_uint Count = 0;
  List(0, nullptr, &Count);
  std::vector<cl_platform_id> Platforms(Count);
  if (Count != 0)
    List(Count, Platforms.data(), nullptr);
  return Platforms;
}

template <class Handle, class Getter> std::string queryBytes(Getter Get, Handle Object, cl_uint Query) {
  size_t Size = 0;
  if (Get(Object, Query, 0, nullptr, &Size) != CL_SUCCESS || Size == 0)
    return "";
  std::string Bytes(Size, '\0');
  Get(Object, Query, Size, Bytes.data(), nullptr);
  return Bytes;
}

std::string upToNull(const std::string &Bytes) { return Bytes.substr(0, Bytes.find('\0')); }

} // namespace

cl_platform_id weftPlatform() {
  auto *Find = loadFunction<void *(const char *)>(existingDriverPath(), "clGetExtensionFunctionAddress");
  const auto Platforms = listPlatforms(reinterpret_cast<decltype(clGetPlatformIDs) *>(Find("clIcdGetPlatformIDsKHR")));
  if (Platforms.empty())
    throw Failure("the driver offers no platform");
  return Platforms[0];
}

std::vector<cl_platform_id> loaderPlatforms() {
  return listPlatforms(loadFunction<decltype(clGetPlatformIDs)>("libOpenCL.so.1", "clGetPlatformIDs"));
}

std::string platformName(cl_platform_id Platform) {
  return upToNull(queryBytes(driverOf(Platform).clGetPlatformInfo, Platform, CL_PLATFORM_NAME));
}

std::vector<cl_device_id> devicesOf(cl_platform_id Platform) {
  cl_uint Count = 0;
  driverOf(Platform).clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &Count);
  std::vector<cl_device_id> Devices(Count);
  if (Count != 0)
    driverOf(Platform).clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, Count, Devices.data(), nullptr);
  return Devices;
}

std::string deviceBytes(cl_device_id Device, cl_device_info Query) {
  return queryBytes(driverOf(Device).clGetDeviceInfo, Device, Query);
}

std::string deviceText(cl_device_id Device, cl_device_info Query) { return upToNull(deviceBytes(Device, Query)); }

} // namespace weft::cli
