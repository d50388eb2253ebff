#include "Objects.h"

#include "Histories.h"
#include "weft/process/ForkSafe.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <unordered_map>
#include <unordered_set>

namespace weft::recorder {
namespace {

using capture::ArgumentKind;
using capture::RegionKind;

/// CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, which older headers lack.
constexpr cl_uint DevicePointersInfo = 0x5002;

struct SetArgument {
  capture::Argument Given;
  const void *Pointer = nullptr; ///< To shared memory.
};

struct KernelState {
  std::map<cl_uint, SetArgument> Arguments;
  std::map<cl_uint, std::vector<const void *>> Indirect; ///< By the parameter of clSetKernelExecInfo.
  bool ReachesAllUnified = false;
  bool ReachesHostMemory = false;
  bool UsesDeviceAddresses = false;
};

struct Allocation {
  cl_context Context;
  Source Bytes;
};

/// The entries of kernels and samplers are replaced when their handles are used again.
struct Objects {
  std::unordered_map<cl_kernel, KernelState> Kernels;
  std::unordered_map<const void *, capture::Sampler> Samplers;
  std::unordered_multiset<const void *> Memory; ///< A handle may be used again before its destructor is reported.
  std::map<uintptr_t, Allocation> Shared;

  void forgetParent() {}
};

/// Of a function's arguments, only the host's memory has this type.
bool isHostMemory(void *Given) { return Given != nullptr; }
bool isHostMemory(auto) { return false; }

void memoryMade(cl_mem Handle, bool HasContents) {
  ForkSafe<Objects>()->Memory.insert(Handle);
  const auto Forget = [](cl_mem Gone, void *) {
    ForkSafe<Objects>()->Memory.extract(Gone);
    endHistory(Gone);
  };
  startHistory(Handle, HasContents);
  driverOf(Handle).clSetMemObjectDestructorCallback(Handle, Forget, nullptr);
}

void samplerMade(cl_sampler Handle) {
  const auto Ask = [&](cl_uint Name) { return ask<cl_uint>(driverOf(Handle).clGetSamplerInfo, Name, Handle); };
  const capture::Sampler Described{Ask(CL_SAMPLER_NORMALIZED_COORDS), Ask(CL_SAMPLER_ADDRESSING_MODE),
                                   Ask(CL_SAMPLER_FILTER_MODE)};
  ForkSafe<Objects>()->Samplers[Handle] = Described;
}

void allocated(const void *Address, cl_context Context, const Source &Bytes) {
  ForkSafe<Objects>()->Shared[reinterpret_cast<uintptr_t>(Address)] = {Context, Bytes};
}

void freed(const void *Address) { ForkSafe<Objects>()->Shared.erase(reinterpret_cast<uintptr_t>(Address)); }

void argumentSet(cl_kernel Kernel, cl_uint Index, SetArgument Value) {
  ForkSafe<Objects>()->Kernels[Kernel].Arguments[Index] = std::move(Value);
}

void executionInfoSet(cl_kernel Kernel, cl_uint Name, size_t Size, const void *Value) {
  const ForkSafe<Objects> Known;
  KernelState &State = Known->Kernels[Kernel];
  const std::span Pointers(static_cast<const void *const *>(Value), Size / sizeof(void *));
  switch (Name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS:
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL: State.Indirect[Name].assign(Pointers.begin(), Pointers.end()); break;
  case DevicePointersInfo: State.UsesDeviceAddresses = Size != 0; break;
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    State.ReachesHostMemory = *static_cast<const cl_bool *>(Value) != CL_FALSE;
    break;
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    State.ReachesAllUnified |= *static_cast<const cl_bool *>(Value) != CL_FALSE;
    break;
  default: break;
  }
}

/// Turns a kernel's arguments into regions that do not overlap.
class RegionFinder {
public:
  RegionFinder(cl_kernel Kernel, capture::Launch &Run) : Vendor(driverOf(Kernel)), Run(Run) {
    // The driver may hold a lock of its own while it reports a destructor, so it is not called under ours.
    auto *Context = ask<cl_context>(Vendor.clGetKernelInfo, CL_KERNEL_CONTEXT, Kernel);
    Run.Arguments.resize(ask<cl_uint>(Vendor.clGetKernelInfo, CL_KERNEL_NUM_ARGS, Kernel));
    for (const auto &[Index, Handle] : resolveHandles(Kernel, Context))
      addMemoryObject(Run.Arguments[Index], Handle);
    mergeViews();
  }

  std::vector<Source> Sources;

private:
  /// A buffer or sub-buffer, as a range of its root.
  struct View {
    cl_mem Root;
    size_t Offset;
    cl_mem Handle;
    capture::Argument *Given;
  };

  /// Does all that needs the lock. Returns the arguments that are memory objects.
  std::map<cl_uint, cl_mem> resolveHandles(cl_kernel Kernel, cl_context Context) {
    const ForkSafe<Objects> Known;
    const KernelState &State = Known->Kernels[Kernel];
    std::map<cl_uint, cl_mem> Handles;
    for (cl_uint Index = 0; Index < Run.Arguments.size(); ++Index) {
      const auto Set = State.Arguments.find(Index);
      if (Set == State.Arguments.end()) {
        Run.Unrecorded = "an argument was set through an extension, such as a buffer's device address";
        continue;
      }
      capture::Argument &Given = Run.Arguments[Index] = Set->second.Given;
      void *Handle = nullptr;
      if (Given.Bytes.size() == sizeof Handle)
        std::memcpy(static_cast<void *>(&Handle), Given.Bytes.data(), sizeof Handle);
      if (Set->second.Pointer)
        Given = addShared(Known->Shared, Set->second.Pointer);
      else if (Known->Memory.contains(Handle))
        Handles[Index] = static_cast<cl_mem>(Handle);
      else if (Known->Samplers.contains(Handle))
        Given = {.Kind = ArgumentKind::Sampler, .Sampling = Known->Samplers[Handle]};
    }
    for (const auto &[Name, Pointers] : State.Indirect)
      for (const void *Pointer : Pointers)
        if (Pointer)
          addShared(Known->Shared, Pointer);
    if (State.ReachesAllUnified)
      for (const auto &[Address, Block] : Known->Shared)
        if (Block.Bytes.IsUnified && Block.Context == Context)
          addShared(Known->Shared, reinterpret_cast<const void *>(Address));
    if (State.ReachesHostMemory)
      Run.Unrecorded = HostMemory;
    if (State.UsesDeviceAddresses)
      Run.Unrecorded = "it reaches buffers by their device addresses";
    return Handles;
  }

  uint32_t addRegion(capture::Region Memory, const Source &Bytes) {
    Run.Regions.push_back(std::move(Memory));
    Sources.push_back(Bytes);
    return Sources.size() - 1;
  }

  capture::Argument addShared(const std::map<uintptr_t, Allocation> &Shared, const void *Pointer) {
    const auto Address = reinterpret_cast<uintptr_t>(Pointer);
    const auto Block = std::make_reverse_iterator(Shared.upper_bound(Address));
    if (Block == Shared.rend() || Address - Block->first > Block->second.Bytes.Size) {
      Run.Unrecorded = HostMemory;
      return {};
    }
    const auto [Position, IsNew] = RegionAt.try_emplace(Block->first);
    if (IsNew)
      Position->second = addRegion({.Kind = RegionKind::Shared, .Address = Block->first}, Block->second.Bytes);
    const size_t Offset = Address - Block->first;
    return {ArgumentKind::Memory, "", Block->second.Bytes.Size - Offset, Position->second, Offset};
  }

  void addMemoryObject(capture::Argument &Given, cl_mem Handle) {
    const auto Type = ask<cl_mem_object_type>(Vendor.clGetMemObjectInfo, CL_MEM_TYPE, Handle);
    Given = {.Kind = ArgumentKind::Memory};
    if (Type == CL_MEM_OBJECT_PIPE) {
      Run.Unrecorded = "it uses a pipe, whose contents the host cannot read";
    } else if (Type == CL_MEM_OBJECT_BUFFER) {
      auto *Parent = ask<cl_mem>(Vendor.clGetMemObjectInfo, CL_MEM_ASSOCIATED_MEMOBJECT, Handle);
      const size_t Offset = Parent ? ask<size_t>(Vendor.clGetMemObjectInfo, CL_MEM_OFFSET, Handle) : 0;
      Given.Size = ask<size_t>(Vendor.clGetMemObjectInfo, CL_MEM_SIZE, Handle);
      Given.Access =
          ask<cl_mem_flags>(Vendor.clGetMemObjectInfo, CL_MEM_FLAGS, Handle) & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
      Views.push_back({Parent ? Parent : Handle, Offset, Handle, &Given});
    } else {
      const capture::ImageShape Shape = shapeOf(Handle, Type);
      Given.Size = Shape.PixelBytes * Shape.Pixels[0] * Shape.Pixels[1] * Shape.Pixels[2];
      const auto [Position, IsNew] = RegionAt.try_emplace(reinterpret_cast<uintptr_t>(Handle));
      if (IsNew)
        Position->second = addRegion({.Kind = RegionKind::Image, .Image = Shape}, {Handle, 0, Given.Size});
      Given.Region = Position->second;
    }
  }

  capture::ImageShape shapeOf(cl_mem Image, cl_mem_object_type Type) const {
    const auto Length = [&](cl_uint Name) {
      return std::max<size_t>(1, ask<size_t>(Vendor.clGetImageInfo, Name, Image));
    };
    const auto Format = ask<cl_image_format>(Vendor.clGetImageInfo, CL_IMAGE_FORMAT, Image);
    return {Type,
            Format.image_channel_order,
            Format.image_channel_data_type,
            static_cast<uint32_t>(Length(CL_IMAGE_ELEMENT_SIZE)),
            {Length(CL_IMAGE_WIDTH),
             Length(Type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT),
             Length(Type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH)}};
  }

  /// A view that stands alone is read through its own handle, and views that overlap through their root.
  void mergeViews() {
    std::map<cl_mem, const capture::Argument *> FirstUse; // Keeps the order of regions the same from run to run.
    for (const View &Part : Views)
      FirstUse.try_emplace(Part.Root, Part.Given);
    std::ranges::sort(Views, {}, [&](const View &Part) { return std::pair(FirstUse[Part.Root], Part.Offset); });
    const View *First = nullptr;
    for (const View &Part : Views) {
      if (!First || First->Root != Part.Root || Part.Offset >= First->Offset + Sources.back().Size) {
        First = &Part;
        addRegion({}, {Part.Handle, 0, Part.Given->Size});
      } else if (Part.Handle != First->Handle) {
        Sources.back() = {Part.Root, First->Offset,
                          std::max(Sources.back().Size, Part.Offset + Part.Given->Size - First->Offset)};
      }
      Part.Given->Region = Sources.size() - 1;
      Part.Given->Offset = Part.Offset - First->Offset;
    }
  }

  static constexpr char HostMemory[] = "it reaches memory that OpenCL did not allocate, whose extent is unknown";

  const Driver &Vendor;
  capture::Launch &Run;
  std::vector<View> Views;
  std::map<uintptr_t, uint32_t> RegionAt; ///< By an image's handle or an allocation's address.
};

template <auto... Slots> void watchMemoryMakers(Patch &Table, const char *Extension = nullptr) {
  (Table.after<Slots>([](cl_mem Made, auto... Given) { memoryMade(Made, (isHostMemory(Given) || ...)); }, Extension),
   ...);
}

void watchSharedMemory(Patch &Table) {
  Table.after<&Driver::clSVMAlloc>([](void *Made, cl_context Context, cl_svm_mem_flags Flags, size_t Size, cl_uint) {
    allocated(Made, Context, {.Size = Size, .HostTakesPart = (Flags & CL_MEM_SVM_ATOMICS) != 0});
  });
  Table.after<&Driver::HostMemAlloc>([](void *Made, cl_context Context, const cl_mem_properties_intel *, size_t Size,
                                        auto...) { allocated(Made, Context, {.Size = Size, .IsUnified = true}); },
                                     "clHostMemAllocINTEL");
  const auto OnDevice = [](void *Made, cl_context Context, cl_device_id, const cl_mem_properties_intel *, size_t Size,
                           auto...) { allocated(Made, Context, {.Size = Size, .IsUnified = true}); };
  Table.after<&Driver::DeviceMemAlloc>(OnDevice, "clDeviceMemAllocINTEL");
  Table.after<&Driver::SharedMemAlloc>(OnDevice, "clSharedMemAllocINTEL");
  Table.load<&Driver::EnqueueMemcpy>("clEnqueueMemcpyINTEL");

  const auto Freeing = [](cl_context, void *Address) { freed(Address); };
  Table.before<&Driver::clSVMFree>(Freeing);
  Table.before<&Driver::MemFree>(Freeing, "clMemFreeINTEL");
  Table.before<&Driver::MemBlockingFree>(Freeing, "clMemBlockingFreeINTEL");
  // With a function of the application's, it is that function's call to clSVMFree that frees.
  Table.before<&Driver::clEnqueueSVMFree>([](cl_command_queue, cl_uint Count, void **Addresses, auto Free, auto...) {
    if (!Free && Addresses)
      std::for_each_n(Addresses, Count, freed);
  });
}

void watchKernels(Patch &Table) {
  Table.after<&Driver::clCreateKernel>([](cl_kernel Made, auto...) { ForkSafe<Objects>()->Kernels.erase(Made); });
  Table.after<&Driver::clCreateKernelsInProgram>(
      [](cl_int, cl_program Program, cl_uint Room, cl_kernel *Made, cl_uint *) {
        const auto Count = ask<size_t>(driverOf(Program).clGetProgramInfo, CL_PROGRAM_NUM_KERNELS, Program);
        for (size_t I = 0; Made && I < std::min<size_t>(Count, Room); ++I)
          ForkSafe<Objects>()->Kernels.erase(Made[I]);
      });
  Table.after<&Driver::clCloneKernel>([](cl_kernel Made, cl_kernel Original, cl_int *) {
    const ForkSafe<Objects> Known;
    Known->Kernels[Made] = Known->Kernels[Original];
  });
  Table.after<&Driver::clSetKernelArg>([](cl_int, cl_kernel Kernel, cl_uint Index, size_t Size, const void *Value) {
    if (Value)
      argumentSet(Kernel, Index, {{.Bytes = std::string(static_cast<const char *>(Value), Size)}});
    else
      argumentSet(Kernel, Index, {{.Kind = ArgumentKind::Empty, .Size = Size}});
  });
  const auto PointerSet = [](cl_int, cl_kernel Kernel, cl_uint Index, const void *Pointer) {
    argumentSet(Kernel, Index, {{.Kind = ArgumentKind::Empty, .Size = sizeof Pointer}, Pointer});
  };
  Table.after<&Driver::clSetKernelArgSVMPointer>(PointerSet);
  Table.after<&Driver::SetKernelArgMemPointer>(PointerSet, "clSetKernelArgMemPointerINTEL");
  Table.after<&Driver::SetKernelArgDevicePointer>(
      [](cl_int, cl_kernel Kernel, cl_uint Index, cl_ulong) {
        ForkSafe<Objects>()->Kernels[Kernel].Arguments.erase(Index);
      },
      "clSetKernelArgDevicePointerEXT");
  Table.after<&Driver::clSetKernelExecInfo>([](cl_int, auto... Given) { executionInfoSet(Given...); });
}

} // namespace

void watchObjects(Patch &Table) {
  watchMemoryMakers<&Driver::clCreateBuffer, &Driver::clCreateBufferWithProperties, &Driver::clCreateSubBuffer,
                    &Driver::clCreateImage, &Driver::clCreateImageWithProperties, &Driver::clCreateImage2D,
                    &Driver::clCreateImage3D, &Driver::clCreatePipe, &Driver::clCreateFromGLBuffer,
                    &Driver::clCreateFromGLTexture>(Table);
  watchMemoryMakers<&Driver::CreateBufferIntel>(Table, "clCreateBufferWithPropertiesINTEL");
  watchMemoryMakers<&Driver::CreateBufferNvidia>(Table, "clCreateBufferNV");
  const auto SamplerMade = [](cl_sampler Made, auto...) { samplerMade(Made); };
  Table.after<&Driver::clCreateSampler>(SamplerMade);
  Table.after<&Driver::clCreateSamplerWithProperties>(SamplerMade);
  watchSharedMemory(Table);
  watchKernels(Table);
  watchWrites(Table);
}

std::vector<Source> describeArguments(cl_kernel Kernel, capture::Launch &Run) {
  return RegionFinder(Kernel, Run).Sources;
}

} // namespace weft::recorder
