// Where calls enter Weft: handles become objects, and errors become codes.
#pragma once

#include "Declarations.h"

#include "weft/process/HostSanitizer.h"
#include "weft/runtime/Error.h"
#include "weft/runtime/Object.h"

#include <type_traits>

namespace weft {

/// Turns the exception in flight into a code, and reports it to the context of the Subject handle.
cl_int failCall(const char *Function, const void *Subject) noexcept;

/// Runs the body of an entry point that returns a code. Subject is the handle that the call is about, valid or not.
template <class Body>
cl_int apiCall(const void *Subject, Body &&Run, const char *Function = __builtin_FUNCTION()) noexcept {
  const HiddenFromSanitizer Hidden;
  try {
    Run();
    return CL_SUCCESS;
  } catch (...) {
    return failCall(Function, Subject);
  }
}

/// Runs the body of an entry point that returns a handle or an address, which is null on failure.
template <class Body>
auto apiCreate(const void *Subject, cl_int *CodeOut, Body &&Run, const char *Function = __builtin_FUNCTION()) noexcept {
  decltype(Run()) Result = nullptr;
  const cl_int Code = apiCall(Subject, [&] { Result = Run(); }, Function);
  if (CodeOut)
    *CodeOut = Code;
  return Result;
}

template <ObjectKind> struct HandleTraits;
#define WEFT_HANDLE(KIND, TYPE, CODE)                                                                                  \
  template <> struct HandleTraits<ObjectKind::KIND> {                                                                  \
    using Handle = TYPE;                                                                                               \
    static constexpr cl_int Invalid = CODE;                                                                            \
    static constexpr const char *Reason = "a handle is not a valid " #TYPE;                                            \
  }
WEFT_HANDLE(Platform, cl_platform_id, CL_INVALID_PLATFORM);
WEFT_HANDLE(Device, cl_device_id, CL_INVALID_DEVICE);
WEFT_HANDLE(Context, cl_context, CL_INVALID_CONTEXT);
WEFT_HANDLE(Queue, cl_command_queue, CL_INVALID_COMMAND_QUEUE);
WEFT_HANDLE(Event, cl_event, CL_INVALID_EVENT);
WEFT_HANDLE(Memory, cl_mem, CL_INVALID_MEM_OBJECT);
WEFT_HANDLE(Sampler, cl_sampler, CL_INVALID_SAMPLER);
WEFT_HANDLE(Program, cl_program, CL_INVALID_PROGRAM);
WEFT_HANDLE(Kernel, cl_kernel, CL_INVALID_KERNEL);
WEFT_HANDLE(DeviceQueue, cl_command_queue, CL_INVALID_COMMAND_QUEUE);
WEFT_HANDLE(CommandBuffer, cl_command_buffer_khr, CL_INVALID_COMMAND_BUFFER_KHR);
WEFT_HANDLE(MutableLaunch, cl_mutable_command_khr, CL_INVALID_MUTABLE_COMMAND_KHR);
#undef WEFT_HANDLE

template <class T> using HandleOf = typename HandleTraits<T::Kind>::Handle;

/// Null for a null handle, and for another driver's.
inline Object *objectOf(const void *Handle) {
  auto *Header = static_cast<HandleHeader *>(const_cast<void *>(Handle));
  if (!Header || Header->Dispatch != HandleHeader::DispatchTable || Header->Tag == ObjectKind::Destroyed)
    return nullptr;
  return static_cast<Object *>(Header);
}

template <class T> bool isHandleOf(const void *Handle) {
  const Object *Found = objectOf(Handle);
  return Found && Found->Tag == T::Kind;
}

/// T is the class that declares Kind, not one derived from it.
template <class T> T &unwrap(HandleOf<T> Handle, cl_int Code = HandleTraits<T::Kind>::Invalid) {
  require(isHandleOf<T>(Handle), Code, HandleTraits<T::Kind>::Reason);
  objectOf(Handle)->noteUse();
  return static_cast<T &>(*objectOf(Handle));
}

template <class T> HandleOf<T> wrap(T *Target) {
  return reinterpret_cast<HandleOf<T>>(static_cast<HandleHeader *>(Target));
}

/// Gives the application a reference of its own.
template <class T> HandleOf<T> publish(const Ref<T> &Created) {
  Created->handOver();
  return wrap(Created.get());
}

template <class T> cl_int retainHandle(HandleOf<T> Handle, const char *Function = __builtin_FUNCTION()) {
  return apiCall(Handle, [&] { unwrap<T>(Handle).retainForApplication(); }, Function);
}

template <class T> cl_int releaseHandle(HandleOf<T> Handle, const char *Function = __builtin_FUNCTION()) {
  const auto Release = [&] {
    require(unwrap<T>(Handle).releaseForApplication(), HandleTraits<T::Kind>::Invalid,
            "the object has been released more often than retained");
  };
  return apiCall(Handle, Release, Function);
}

template <class T>
cl_int addDestructorCallback(HandleOf<T> Handle, void(CL_CALLBACK *Notify)(HandleOf<T>, void *), void *UserData,
                             const char *Function = __builtin_FUNCTION()) {
  const auto Add = [&] {
    T &Subject = unwrap<T>(Handle);
    require(Notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    Subject.destructorCallbacks().add([=] { Notify(Handle, UserData); });
  };
  return apiCall(Handle, Add, Function);
}

template <class A, class B> void requireSameContext(const A &First, const B &Second) {
  require(&First.context() == &Second.context(), CL_INVALID_CONTEXT, "the objects belong to different contexts");
}

/// A list and its length must both be given, or neither.
template <class T> void requireListAgrees(const T *List, size_t Count, cl_int Code = CL_INVALID_VALUE) {
  require((List == nullptr) == (Count == 0), Code, "a list is null but its length is not zero, or the reverse");
}

template <class T> void writeIfAsked(T *Target, std::type_identity_t<T> Value) {
  if (Target)
    *Target = Value;
}

template <class Function> void requireCallbackForData(Function Callback, const void *UserData) {
  require(Callback || !UserData, CL_INVALID_VALUE, "user_data is given without a callback");
}

} // namespace weft
