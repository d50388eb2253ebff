#include "Platform.h"
#include "PropertyList.h"

#include "weft/runtime/Context.h"

#include <algorithm>

namespace weft {
namespace {

std::vector<cl_context_properties> checkedProperties(const cl_context_properties *List) {
  return readProperties(List, CL_INVALID_PROPERTY, [](cl_context_properties Name, cl_context_properties Value) {
    if (Name == CL_CONTEXT_PLATFORM)
      require(Value == reinterpret_cast<cl_context_properties>(wrap(&Platform::get())), CL_INVALID_PLATFORM,
              "CL_CONTEXT_PLATFORM is not this platform");
    else
      require(Name == CL_CONTEXT_INTEROP_USER_SYNC && (Value == CL_TRUE || Value == CL_FALSE), CL_INVALID_PROPERTY,
              "a context property is unknown or has a bad value");
  });
}

void queryContext(const Context &Subject, cl_context_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_CONTEXT_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_CONTEXT_NUM_DEVICES: return Out.write<cl_uint>(Subject.devices().size());
  case CL_CONTEXT_DEVICES: return Out.writeArray<cl_device_id>(wrapAll(Subject.devices()));
  case CL_CONTEXT_PROPERTIES: return Out.writeArray<cl_context_properties>(Subject.properties());
  default: refuseQuery();
  }
}

} // namespace

Device &unwrapDeviceOf(const Context &Owner, cl_device_id Handle) {
  Device &Found = unwrap<Device>(Handle);
  require(Owner.has(Found), CL_INVALID_DEVICE, "the device is not one of the context's");
  return Found;
}

} // namespace weft

using namespace weft;

cl_context clCreateContext(const cl_context_properties *Properties, cl_uint NumDevices, const cl_device_id *Devices,
                           Context::ErrorCallback Notify, void *UserData, cl_int *CodeOut) {
  return apiCreate(nullptr, CodeOut, [&] {
    std::vector<cl_context_properties> Given = checkedProperties(Properties);
    require(Devices && NumDevices != 0, CL_INVALID_VALUE, "no device is given");
    requireCallbackForData(Notify, UserData);
    std::vector<Ref<Device>> Members;
    for (const cl_device_id Handle : std::span(Devices, NumDevices))
      if (Device &Member = unwrap<Device>(Handle); std::ranges::count(Members, &Member, &Ref<Device>::get) == 0)
        Members.emplace_back(Member);
    return publish(makeRef<Context>(std::move(Members), std::move(Given), Notify, UserData));
  });
}

cl_context clCreateContextFromType(const cl_context_properties *Properties, cl_device_type Type,
                                   Context::ErrorCallback Notify, void *UserData, cl_int *CodeOut) {
  return apiCreate(nullptr, CodeOut, [&] {
    std::vector<cl_context_properties> Given = checkedProperties(Properties);
    requireCallbackForData(Notify, UserData);
    const std::vector<Device *> Found = devicesOfType(Type);
    return publish(
        makeRef<Context>(std::vector<Ref<Device>>(Found.begin(), Found.end()), std::move(Given), Notify, UserData));
  });
}

cl_int clRetainContext(cl_context Handle) { return retainHandle<Context>(Handle); }

cl_int clReleaseContext(cl_context Handle) { return releaseHandle<Context>(Handle); }

cl_int clGetContextInfo(cl_context Handle, cl_context_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { queryContext(unwrap<Context>(Handle), Name, {Room, Value, SizeOut}); });
}

cl_int clSetContextDestructorCallback(cl_context Handle, void(CL_CALLBACK *Notify)(cl_context, void *),
                                      void *UserData) {
  return addDestructorCallback<Context>(Handle, Notify, UserData);
}
