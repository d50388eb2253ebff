// cl_intel_global_variable_access, through which DPC++ reaches a device_global.
#include "Enqueue.h"

#include "weft/runtime/MemoryCommands.h"
#include "weft/runtime/Program.h"

#include <cstring>

namespace weft {
namespace {

struct Variable {
  /// Keeps the executable alive, as the program may be released before a command runs.
  std::shared_ptr<std::byte> Start;
  size_t Size;
};

Variable findVariable(const Program &Owner, const Device &Target, const char *Name) {
  const size_t Index = Owner.indexOf(Target);
  const std::shared_ptr<Executable> Code = Index < Owner.devices().size() ? Owner.buildOf(Index).Runnable : nullptr;
  require(Code != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built for the device");
  require(Name != nullptr, CL_INVALID_VALUE, "name is null");
  const std::vector<abi::HostVariable> &Variables = Code->description().HostVariables;
  const auto Found = std::ranges::find(Variables, Name, &abi::HostVariable::Name);
  require(Found != Variables.end(), CL_INVALID_ARG_VALUE, "the program has no variable of this name for the host");
  Code->prepareForLaunch();
  return {{Code, static_cast<std::byte *>(Code->variables()) + Found->Offset}, Found->Size};
}

std::shared_ptr<std::byte> findBytes(const Enqueue &Call, cl_program Handle, const char *Name, size_t Offset,
                                     size_t Size) {
  const Program &Owner = unwrap<Program>(Handle);
  requireSameContext(Call, Owner);
  const Variable Found = findVariable(Owner, Call.queue().device(), Name);
  require(Offset <= Found.Size && Size <= Found.Size - Offset, CL_INVALID_VALUE, "the range is outside the variable");
  return {Found.Start, Found.Start.get() + Offset};
}

} // namespace
} // namespace weft

using namespace weft;

cl_int api::clGetDeviceGlobalVariablePointerINTEL(cl_device_id DeviceHandle, cl_program Handle, const char *Name,
                                                  size_t *SizeOut, void **AddressOut) {
  return apiCall(Handle, [&] {
    const Variable Found = findVariable(unwrap<Program>(Handle), unwrap<Device>(DeviceHandle), Name);
    require(AddressOut != nullptr, CL_INVALID_VALUE, "there is nowhere to put the address");
    *AddressOut = Found.Start.get();
    if (SizeOut)
      *SizeOut = Found.Size;
  });
}

cl_int api::clEnqueueReadGlobalVariableINTEL(cl_command_queue QueueHandle, cl_program Handle, const char *Name,
                                             cl_bool Blocking, size_t Size, size_t Offset, void *Target,
                                             cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(Target != nullptr, CL_INVALID_VALUE, "ptr is null");
    const std::shared_ptr<std::byte> Source = findBytes(Call, Handle, Name, Offset, Size);
    Call.submit<HostCommand>(CL_COMMAND_READ_BUFFER, Blocking, [=] { std::memcpy(Target, Source.get(), Size); });
  });
}

cl_int api::clEnqueueWriteGlobalVariableINTEL(cl_command_queue QueueHandle, cl_program Handle, const char *Name,
                                              cl_bool Blocking, size_t Size, size_t Offset, const void *Source,
                                              cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(Source != nullptr, CL_INVALID_VALUE, "ptr is null");
    const std::shared_ptr<std::byte> Target = findBytes(Call, Handle, Name, Offset, Size);
    Call.submit<HostCommand>(CL_COMMAND_WRITE_BUFFER, Blocking, [=] { std::memcpy(Target.get(), Source, Size); });
  });
}
