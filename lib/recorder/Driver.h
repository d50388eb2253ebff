// A vendor's driver, and the hooks in its dispatch table. The application keeps the vendor's own handles.
#pragma once

#include "Session.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <map>

namespace weft::recorder {

/// The vendor's own functions; null where it has none.
struct Driver : cl_icd_dispatch {
  clHostMemAllocINTEL_fn HostMemAlloc;
  clDeviceMemAllocINTEL_fn DeviceMemAlloc;
  clSharedMemAllocINTEL_fn SharedMemAlloc;
  clMemFreeINTEL_fn MemFree;
  clMemBlockingFreeINTEL_fn MemBlockingFree;
  clSetKernelArgMemPointerINTEL_fn SetKernelArgMemPointer;
  clEnqueueMemcpyINTEL_fn EnqueueMemcpy;
  clCreateBufferWithPropertiesINTEL_fn CreateBufferIntel;
  cl_mem (*CreateBufferNvidia)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
  cl_int (*SetKernelArgDevicePointer)(cl_kernel, cl_uint, cl_ulong);
  cl_program (*CreateProgramWithIl)(cl_context, const void *, size_t, cl_int *);
  cl_command_buffer_khr (*CreateCommandBuffer)(cl_uint, const cl_command_queue *, const cl_properties *, cl_int *);

  std::map<std::string, void *, std::less<>> ExtensionHooks;
  const cl_icd_dispatch *Table;
  const Driver *Next;
};

const Driver &driverOf(const void *Handle);

/// The function of the handle's driver. A bad handle goes to a driver that has the function, to be refused there.
template <auto Slot> auto functionOf(const void *Handle) {
  const Driver *Vendor = &driverOf(Handle);
  for (const Driver *Other = &driverOf(nullptr); !(Vendor->*Slot); Other = Other->Next)
    Vendor = Other;
  return Vendor->*Slot;
}

/// Zero if the query fails.
template <class T, class Query, class... Handles> T ask(Query Get, cl_uint Name, Handles... Objects) {
  T Value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle.
  return Get(Objects..., Name, sizeof(T), static_cast<void *>(&Value), nullptr) == CL_SUCCESS ? Value : T{};
}

template <class Query, class Handle> std::string askText(Query Get, cl_uint Name, Handle Object) {
  size_t Size = 0;
  if (Get(Object, Name, 0, nullptr, &Size) != CL_SUCCESS)
    return "";
  std::string Text(Size, '\0');
  Get(Object, Name, Size, Text.data(), nullptr);
  return Text.substr(0, Text.find('\0'));
}

/// Puts hooks into one driver. A Slot is a member of Driver; an extension's also needs its function's name.
class Patch {
public:
  /// Nothing if the platform's table has the hooks already.
  static std::optional<Patch> open(cl_platform_id Platform);

  template <auto Slot, class Hook> void replace(Hook Replacement, const char *Extension = nullptr) {
    using Function = std::remove_reference_t<decltype(Vendor->*Slot)>;
    if constexpr (requires { Table->*Slot; }) {
      if (Vendor->*Slot)
        Table->*Slot = Replacement;
    } else if (load<Slot>(Extension)) {
      Vendor->ExtensionHooks[Extension] = reinterpret_cast<void *>(static_cast<Function>(Replacement));
    }
  }

  /// After each call that succeeds, calls a lambda without captures with the result and the arguments.
  template <auto Slot, class Observer> void after(Observer, const char *Extension = nullptr) {
    replace<Slot>(
        [](auto Handle, auto... Rest) {
          const auto Result = functionOf<Slot>(Handle)(Handle, Rest...);
          if (succeeded(Result) && isRecording())
            guarded([&] { Observer()(Result, Handle, Rest...); });
          return Result;
        },
        Extension);
  }

  /// For calls whose effects may be seen before they return: by a callback, or by another thread.
  template <auto Slot, class Observer> void before(Observer, const char *Extension = nullptr) {
    replace<Slot>(
        [](auto Handle, auto... Rest) {
          if (isRecording())
            guarded([&] { Observer()(Handle, Rest...); });
          return functionOf<Slot>(Handle)(Handle, Rest...);
        },
        Extension);
  }

  template <auto Slot> bool load(const char *Extension) {
    void *Address = Vendor->clGetExtensionFunctionAddressForPlatform(Platform, Extension);
    Vendor->*Slot = reinterpret_cast<std::remove_reference_t<decltype(Vendor->*Slot)>>(Address);
    return Address != nullptr;
  }

private:
  Patch(cl_platform_id Platform, cl_icd_dispatch *Table, Driver *Vendor)
      : Platform(Platform), Table(Table), Vendor(Vendor) {}

  static bool succeeded(cl_int Status) { return Status == CL_SUCCESS; }
  static bool succeeded(const void *Created) { return Created != nullptr; }

  cl_platform_id Platform;
  cl_icd_dispatch *Table;
  Driver *Vendor;
};

} // namespace weft::recorder
