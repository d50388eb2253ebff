#include "Driver.h"

#include "weft/capture/Folder.h"

#include <atomic>
#include <cstring>
#include <sys/mman.h>
#include <unistd.h>

namespace weft::recorder {
namespace {

/// The newest first, since a driver that is loaded again may get its old address.
constinit std::atomic<const Driver *> Drivers;

/// What cl_khr_icd 2.0 puts in two unused slots, to have the loader build a table of its own.
constexpr uintptr_t LoaderManagedTag = 0x4F50454E434C3331;

/// A driver's table may end with the last function of its version. 0 for one that is too old.
size_t tableBytes(std::string_view Version) {
  const std::pair<std::string_view, size_t> Ends[] = {
      {"OpenCL 3.0", sizeof(cl_icd_dispatch)},
      {"OpenCL 2.2", offsetof(cl_icd_dispatch, clCreateBufferWithProperties)},
      {"OpenCL 2.1", offsetof(cl_icd_dispatch, clSetProgramReleaseCallback)},
      {"OpenCL 2.0", offsetof(cl_icd_dispatch, clCloneKernel)},
      {"OpenCL 1.2", offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties)}};
  for (const auto &[Oldest, Bytes] : Ends)
    if (Version >= Oldest)
      return Bytes;
  return 0;
}

void makeWritable(void *Start, size_t Bytes) {
  const size_t IntoPage = reinterpret_cast<uintptr_t>(Start) % getpagesize();
  if (mprotect(static_cast<char *>(Start) - IntoPage, IntoPage + Bytes, PROT_READ | PROT_WRITE) != 0)
    throw capture::systemError("patch", "a driver's dispatch table");
}

void *findExtension(cl_platform_id Platform, const char *Name) {
  const Driver &Vendor = driverOf(Platform);
  const auto Hook = Vendor.ExtensionHooks.find(Name ? Name : "");
  return Hook != Vendor.ExtensionHooks.end() ? Hook->second
                                             : Vendor.clGetExtensionFunctionAddressForPlatform(Platform, Name);
}

} // namespace

const Driver &driverOf(const void *Handle) {
  const void *Table = Handle ? *static_cast<const void *const *>(Handle) : nullptr;
  for (const Driver *Vendor = Drivers; Vendor; Vendor = Vendor->Next)
    if (Vendor->Table == Table)
      return *Vendor;
  return *Drivers; // Any driver can refuse a bad handle.
}

std::optional<Patch> Patch::open(cl_platform_id Platform) {
  cl_icd_dispatch *Table = *reinterpret_cast<cl_icd_dispatch **>(Platform);
  const size_t Bytes = tableBytes(askText(Table->clGetPlatformInfo, CL_PLATFORM_VERSION, Platform));
  if (Bytes == 0 || !Table->clGetExtensionFunctionAddressForPlatform) {
    writeUnrecorded("(the platform " + askText(Table->clGetPlatformInfo, CL_PLATFORM_NAME, Platform) + ')',
                    "it is older than OpenCL 1.2");
    return std::nullopt;
  }
  if (Table->clGetExtensionFunctionAddressForPlatform == findExtension)
    return std::nullopt;
  makeWritable(Table, Bytes);
  auto *Vendor = new Driver();
  std::memcpy(static_cast<cl_icd_dispatch *>(Vendor), Table, Bytes);
  Vendor->Table = Table;
  Vendor->Next = Drivers;
  while (!Drivers.compare_exchange_weak(Vendor->Next, Vendor)) {
  }
  Table->clGetExtensionFunctionAddressForPlatform = findExtension;
  if (reinterpret_cast<uintptr_t>(Table->clGetPlatformIDs) == LoaderManagedTag) {
    Table->clGetPlatformIDs = nullptr;
    Table->clUnloadCompiler = nullptr;
  }
  return Patch(Platform, Table, Vendor);
}

} // namespace weft::recorder
