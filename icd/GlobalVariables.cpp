// cl_intel_global_variable_access, through which DPC++ reaches a device_global.
#include "Enqueue.h"

#include "weft/runtime/MemoryCommands.h"
#include "weft/runtime/Program.h"

#include <cstring>

namespace weft {
namespace {

/// The pointer keeps the executable alive, as the program may be released before the command runs.
std::shared_ptr<std::byte> findBytes(const Enqueue &Call, cl_program Handle, const char *Name, size_t Offset,
                                     size_t Size) {
  const Program &Owner = unwrap<Program>(Handle);
  require(&Owner.context() == &Call.context(), CL_INVALID_CONTEXT, "the program belongs to another context");
  const size_t Index = Owner.indexOf(Call.queue().device());
  const std::shared_ptr<Executable> Code = Index < Owner.devices().size() ? Owner.buildOf(Index).Runnable : nullptr;
  require(Code != nullptr, CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built for the queue's device");
  require(Name != nullptr, CL_INVALID_VALUE, "name is null");
  const std::vector<abi::HostVariable> &Variables = Code->description().HostVariables;
  const auto Found = std::ranges::find(Variables, Name, &abi::HostVariable::Name);
  require(Found != Variables.end(), CL_INVALID_ARG_VALUE, "the program has no variable of this name for the host");
  require(Offset <= Found->Size && Size <= Found->Size - Offset, CL_INVALID_VALUE, "the range is outside the variable");
  Code->prepareForLaunch();
  return {Code, static_cast<std::byte *>(Code->variables()) + Found->Offset + Offset};
}

} // namespace
} // namespace weft

using namespace weft;

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue QueueHandle, cl_program Handle, const char *Name,
                                        cl_bool Blocking, size_t Size, size_t Offset, void *Target, cl_uint NumEvents,
                                        const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(Target != nullptr, CL_INVALID_VALUE, "ptr is null");
    const std::shared_ptr<std::byte> Source = findBytes(Call, Handle, Name, Offset, Size);
    Call.submit<HostCommand>(CL_COMMAND_READ_BUFFER, Blocking, [=] { std::memcpy(Target, Source.get(), Size); });
  });
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue QueueHandle, cl_program Handle, const char *Name,
                                         cl_bool Blocking, size_t Size, size_t Offset, const void *Source,
                                         cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(Source != nullptr, CL_INVALID_VALUE, "ptr is null");
    const std::shared_ptr<std::byte> Target = findBytes(Call, Handle, Name, Offset, Size);
    Call.submit<HostCommand>(CL_COMMAND_WRITE_BUFFER, Blocking, [=] { std::memcpy(Target.get(), Source, Size); });
  });
}
