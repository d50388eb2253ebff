#include "InfoWriter.h"
#include "MemoryChecks.h"
#include "Platform.h"
#include "Recordable.h"

#include "weft/device/Profile.h"
#include "weft/runtime/DeviceQueue.h"
#include "weft/runtime/Sampler.h"
#include "weft/settings/Semantics.h"

#include <cstring>

namespace weft {
namespace {

using abi::ArgumentKind;

const abi::ArgumentDescription &checkedArgument(const Kernel &Subject, cl_uint Index) {
  require(Index < Subject.description().Arguments.size(), CL_INVALID_ARG_INDEX, "the kernel has no such argument");
  return Subject.description().Arguments[Index];
}

/// Null if Value is null.
template <class Handle> Handle readHandle(size_t Size, const void *Value) {
  require(Size == sizeof(void *), CL_INVALID_ARG_SIZE, "arg_size is not the size of a handle");
  Handle Given = nullptr;
  if (Value)
    std::memcpy(static_cast<void *>(&Given), Value, sizeof(void *));
  return Given;
}

MemoryObject *checkedBuffer(const Kernel &Subject, const abi::ArgumentDescription &Argument, cl_mem Handle) {
  if (!Handle)
    return nullptr;
  MemoryObject &Buffer = unwrap<MemoryObject>(Handle);
  requireSameContext(Subject, Buffer);
  require(Buffer.isBuffer(), CL_INVALID_MEM_OBJECT, "the argument takes a buffer");
  require((Buffer.flags() & CL_MEM_IMMUTABLE_EXT) == 0 || (Argument.TypeQualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0,
          CL_INVALID_ARG_VALUE, "the buffer is immutable, and the argument does not point to const");
  return &Buffer;
}

MemoryObject *checkedImage(const Kernel &Subject, const abi::ArgumentDescription &Argument, cl_mem Handle) {
  MemoryObject &Image = unwrap<MemoryObject>(Handle);
  requireSameContext(Subject, Image);
  require(Image.type() == Argument.ImageType, CL_INVALID_MEM_OBJECT, "the argument takes another type of image");
  const cl_mem_flags Barred = Argument.AccessQualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY ? CL_MEM_WRITE_ONLY
                              : Argument.AccessQualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY
                                  ? CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT
                                  : CL_MEM_IMMUTABLE_EXT;
  require((Image.flags() & Barred) == 0, CL_INVALID_ARG_VALUE, "the image's flags bar the argument's access");
  return &Image;
}

MemoryObject *checkedPipe(const Kernel &Subject, cl_mem Handle) {
  MemoryObject &Pipe = unwrap<MemoryObject>(Handle);
  require(Pipe.type() == CL_MEM_OBJECT_PIPE && &Pipe.context() == &Subject.context(), CL_INVALID_MEM_OBJECT,
          "the argument takes a pipe of the kernel's context");
  return &Pipe;
}

void setAddressArgument(Kernel &Subject, cl_uint Index, const void *Address) {
  const ArgumentKind Kind = checkedArgument(Subject, Index).Kind;
  require(Kind == ArgumentKind::GlobalPointer || Kind == ArgumentKind::ConstantPointer, CL_INVALID_ARG_VALUE,
          "the argument is not a pointer to global or constant memory");
  Subject.setAddress(Index, Address);
}

template <class Body>
cl_int setArgument(cl_kernel Handle, cl_uint Index, Body Set, const char *Function = __builtin_FUNCTION()) {
  const cl_int Code = apiCall(Handle, [&] { Set(unwrap<Kernel>(Handle)); }, Function);
  if (check::host::IsWatching && isHandleOf<Kernel>(Handle)) [[unlikely]]
    apiCall(Handle, [&] { unwrap<Kernel>(Handle).noteOutcome(Index, Code != CL_SUCCESS); }, Function);
  return Code;
}

void requireUsm() {
  require(device::profile().has("cl_intel_unified_shared_memory"), CL_INVALID_OPERATION,
          "the device has no unified shared memory");
}

/// Whether the kernel is said to reach memory that is not among its arguments.
bool checkedExecutionInfo(cl_kernel_exec_info Name, size_t Size, const void *Value) {
  require(Value || Size == 0, CL_INVALID_VALUE, "param_value is null");
  const auto ListIsFilled = [&] {
    require(Size % sizeof(void *) == 0, CL_INVALID_VALUE, "param_value_size is not that of a list of pointers");
    return Size != 0;
  };
  const auto SwitchIsOn = [&] {
    require(Size == sizeof(cl_bool), CL_INVALID_VALUE, "param_value_size is not that of a cl_bool");
    return *static_cast<const cl_bool *>(Value) != CL_FALSE;
  };
  switch (Name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS: requireSvm(); return ListIsFilled();
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    requireSvm(SwitchIsOn() ? CL_DEVICE_SVM_FINE_GRAIN_SYSTEM : CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    return SwitchIsOn();
  case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: requireDeviceAddresses(); return ListIsFilled();
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL: requireUsm(); return ListIsFilled();
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL: requireUsm(); return SwitchIsOn();
  default: refuse(CL_INVALID_VALUE, "param_name is unknown");
  }
}

/// The text may end with a zero byte.
abi::Semantics checkedVariation(size_t Size, const void *Value) {
  require(Value || Size == 0, CL_INVALID_VALUE, "param_value is null");
  const std::string_view Text(static_cast<const char *>(Value), Size);
  std::optional<abi::Semantics> Parsed = parseVariation(Text.substr(0, Text.find('\0')));
  require(Parsed.has_value(), CL_INVALID_VALUE, "param_value is not a list of changes to the reference");
  return std::move(*Parsed);
}

cl_kernel_arg_address_qualifier addressQualifier(ArgumentKind Kind) {
  switch (Kind) {
  case ArgumentKind::GlobalPointer:
  case ArgumentKind::Pipe:
  case ArgumentKind::Image: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  case ArgumentKind::ConstantPointer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
  case ArgumentKind::LocalPointer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
  case ArgumentKind::Value:
  case ArgumentKind::DeviceQueue:
  case ArgumentKind::Sampler: break;
  }
  return CL_KERNEL_ARG_ADDRESS_PRIVATE;
}

void queryArgument(const abi::ArgumentDescription &Argument, cl_kernel_arg_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
    return Out.write<cl_kernel_arg_address_qualifier>(addressQualifier(Argument.Kind));
  case CL_KERNEL_ARG_ACCESS_QUALIFIER: return Out.write<cl_kernel_arg_access_qualifier>(Argument.AccessQualifier);
  case CL_KERNEL_ARG_TYPE_NAME: return Out.writeString(Argument.TypeName);
  case CL_KERNEL_ARG_TYPE_QUALIFIER: return Out.write<cl_kernel_arg_type_qualifier>(Argument.TypeQualifiers);
  case CL_KERNEL_ARG_NAME: return Out.writeString(Argument.Name);
  default: refuseQuery();
  }
}

void queryKernel(const Kernel &Subject, cl_kernel_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_KERNEL_FUNCTION_NAME: return Out.writeString(Subject.description().Name);
  case CL_KERNEL_NUM_ARGS: return Out.write<cl_uint>(Subject.description().Arguments.size());
  case CL_KERNEL_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_KERNEL_CONTEXT: return Out.write<cl_context>(wrap(&Subject.context()));
  case CL_KERNEL_PROGRAM: return Out.write<cl_program>(wrap(&Subject.program()));
  case CL_KERNEL_ATTRIBUTES:
    return Out.writeString(Subject.program().hasSourceOf(Subject.description().Name) ? Subject.description().Attributes
                                                                                     : "");
  default: refuseQuery();
  }
}

} // namespace

void setKernelArgument(Kernel &Subject, cl_uint Index, size_t Size, const void *Value) {
  const abi::ArgumentDescription &Argument = checkedArgument(Subject, Index);
  const auto SetBits = [&](uint64_t Bits) { Subject.setValue(Index, &Bits); };
  switch (Argument.Kind) {
  case ArgumentKind::Value:
    require(Size == Argument.Size, CL_INVALID_ARG_SIZE, "arg_size is not the size of the argument's type");
    require(Value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is null");
    return Subject.setValue(Index, Value);
  case ArgumentKind::GlobalPointer:
  case ArgumentKind::ConstantPointer:
    return Subject.setMemory(Index, checkedBuffer(Subject, Argument, readHandle<cl_mem>(Size, Value)));
  case ArgumentKind::LocalPointer:
    require(Size != 0 || hasOpenCl31(), CL_INVALID_ARG_SIZE,
            "arg_size is zero for local memory, which needs OpenCL 3.1");
    require(Value == nullptr, CL_INVALID_ARG_VALUE, "arg_value must be null for local memory");
    return Subject.setLocal(Index, Size);
  case ArgumentKind::Image:
    return Subject.setMemory(Index, checkedImage(Subject, Argument, readHandle<cl_mem>(Size, Value)));
  case ArgumentKind::Pipe: return Subject.setMemory(Index, checkedPipe(Subject, readHandle<cl_mem>(Size, Value)));
  case ArgumentKind::Sampler: {
    const Sampler &Given = unwrap<Sampler>(readHandle<cl_sampler>(Size, Value));
    requireSameContext(Subject, Given);
    return SetBits(Given.kernelFlags());
  }
  case ArgumentKind::DeviceQueue:
    return SetBits(
        unwrap<DeviceQueue>(readHandle<cl_command_queue>(Size, Value), CL_INVALID_DEVICE_QUEUE).kernelValue());
  }
}

void setKernelSvmArgument(Kernel &Subject, cl_uint Index, const void *Address) {
  requireSvm();
  setAddressArgument(Subject, Index, Address);
}

void setKernelExecutionInfo(Kernel &Subject, cl_kernel_exec_info Name, size_t Size, const void *Value) {
  if (Name == abi::VariationInfo)
    Subject.vary(checkedVariation(Size, Value));
  else if (checkedExecutionInfo(Name, Size, Value))
    Subject.setReachesOtherMemory();
}

} // namespace weft

using namespace weft;

cl_kernel clCreateKernel(cl_program Handle, const char *Name, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] {
    Program &Parent = unwrap<Program>(Handle);
    require(Name != nullptr, CL_INVALID_VALUE, "kernel_name is null");
    const auto Made = makeRef<Kernel>(Parent, Name);
    require(!Made->isBlock(), CL_INVALID_KERNEL_NAME, "kernel_name is that of a block");
    Made->anticipateLaunch();
    return publish(Made);
  });
}

cl_int clCreateKernelsInProgram(cl_program Handle, cl_uint Room, cl_kernel *Kernels, cl_uint *CountOut) {
  return apiCall(Handle, [&] {
    Program &Parent = unwrap<Program>(Handle);
    const std::vector<std::string> Names = Parent.commonKernelNames();
    if (Kernels) {
      require(Room >= Names.size(), CL_INVALID_VALUE, "num_kernels is less than the number of kernels");
      std::vector<Ref<Kernel>> Made;
      Made.reserve(Names.size());
      for (const std::string &Name : Names)
        Made.push_back(makeRef<Kernel>(Parent, Name));
      std::ranges::transform(Made, Kernels, publish<Kernel>);
    }
    if (CountOut)
      *CountOut = Names.size();
  });
}

cl_kernel clCloneKernel(cl_kernel Handle, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] { return publish(unwrap<Kernel>(Handle).clone()); });
}

cl_int clRetainKernel(cl_kernel Handle) { return retainHandle<Kernel>(Handle); }

cl_int clReleaseKernel(cl_kernel Handle) { return releaseHandle<Kernel>(Handle); }

cl_int clSetKernelArg(cl_kernel Handle, cl_uint Index, size_t Size, const void *Value) {
  return setArgument(Handle, Index, [&](Kernel &Subject) { setKernelArgument(Subject, Index, Size, Value); });
}

cl_int clSetKernelArgSVMPointer(cl_kernel Handle, cl_uint Index, const void *Address) {
  return setArgument(Handle, Index, [&](Kernel &Subject) { setKernelSvmArgument(Subject, Index, Address); });
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel Handle, cl_uint Index, const void *Address) {
  return setArgument(Handle, Index, [&](Kernel &Subject) { setAddressArgument(Subject, Index, Address); });
}

cl_int api::clSetKernelArgDevicePointerEXT(cl_kernel Handle, cl_uint Index, cl_ulong Address) {
  return setArgument(Handle, Index, [&](Kernel &Subject) {
    require(checkedArgument(Subject, Index).Kind == ArgumentKind::GlobalPointer, CL_INVALID_ARG_INDEX,
            "the argument is not a pointer to global memory");
    Subject.setAddress(Index, reinterpret_cast<const void *>(Address));
  });
}

cl_int clSetKernelExecInfo(cl_kernel Handle, cl_kernel_exec_info Name, size_t Size, const void *Value) {
  return apiQuery(Handle, Name, [&] { setKernelExecutionInfo(unwrap<Kernel>(Handle), Name, Size, Value); });
}

cl_int clGetKernelInfo(cl_kernel Handle, cl_kernel_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { queryKernel(unwrap<Kernel>(Handle), Name, {Room, Value, SizeOut}); });
}

cl_int clGetKernelArgInfo(cl_kernel Handle, cl_uint Index, cl_kernel_arg_info Name, size_t Room, void *Value,
                          size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    const Kernel &Subject = unwrap<Kernel>(Handle);
    const abi::ArgumentDescription &Argument = checkedArgument(Subject, Index);
    require(Subject.hasArgumentInfo(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the program was built without argument information");
    queryArgument(Argument, Name, {Room, Value, SizeOut});
  });
}
