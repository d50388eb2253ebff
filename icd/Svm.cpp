#include "MemoryChecks.h"

#include "weft/device/Profile.h"
#include "weft/runtime/MemoryCommands.h"

#include <bit>

namespace weft {
namespace {

void requireValidSvmFlags(cl_svm_mem_flags Flags) {
  constexpr cl_svm_mem_flags Access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  const bool Fine = (Flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0, Atomics = (Flags & CL_MEM_SVM_ATOMICS) != 0;
  require((Flags & ~(Access | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) == 0 &&
              std::popcount(Flags & Access) <= 1 && (Fine || !Atomics),
          CL_INVALID_VALUE, "flags is not valid");
  requireSvm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | (Fine ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
             (Atomics ? CL_DEVICE_SVM_ATOMICS : 0));
}

Enqueue svmCall(cl_command_queue QueueHandle, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  unwrap<Queue>(QueueHandle);
  requireSvm();
  return {QueueHandle, NumEvents, Events, EventOut};
}

} // namespace

void requireSvm(cl_device_svm_capabilities Needed) {
  require((device::profile().SvmCapabilities & Needed) == Needed, CL_INVALID_OPERATION,
          "the device lacks that kind of shared virtual memory");
}

void submitCopyByAddress(Enqueue &Call, cl_command_type Type, cl_bool Blocking, void *Target, const void *Source,
                         size_t Size) {
  require(Target && Source, CL_INVALID_VALUE, "dst_ptr or src_ptr is null");
  const device::Strided To{hostBytes(Target)}, From{hostBytes(Source)};
  requireNoOverlap(From, To, {Size});
  Call.submit<CopyCommand>(Type, Blocking, To, From, device::Extent{Size});
}

void submitFillByAddress(Enqueue &Call, cl_command_type Type, void *Target, const void *Pattern, size_t PatternSize,
                         size_t Size) {
  require(Target != nullptr, CL_INVALID_VALUE, "the address to fill is null");
  requireValidPattern(Pattern, PatternSize, reinterpret_cast<uintptr_t>(Target), Size);
  Call.submit<FillCommand>(Type, CL_FALSE, device::Strided{hostBytes(Target)}, device::Extent{Size}, Pattern,
                           PatternSize);
}

} // namespace weft

using namespace weft;

void *clSVMAlloc(cl_context Handle, cl_svm_mem_flags Flags, size_t Size, cl_uint Alignment) {
  return apiCreate(Handle, nullptr, [&] {
    Context &Owner = unwrap<Context>(Handle);
    requireValidSvmFlags(Flags);
    requireAllocatable(Size);
    require(std::popcount(Alignment) <= 1 && Alignment <= device::Allocation::MaxAlignment, CL_INVALID_VALUE,
            "alignment is not a power of two up to 2 MiB");
    return Owner.sharedMemory().allocate({.Kind = SharedKind::Svm, .Size = Size, .Flags = Flags}, Alignment);
  });
}

void clSVMFree(cl_context Handle, void *Address) {
  apiCall(Handle, [&] {
    if (check::host::IsWatching)
      check::host::noteFree(Address, /*IsEnqueued=*/false);
    require(unwrap<Context>(Handle).sharedMemory().remove(Address) || !Address, CL_INVALID_VALUE,
            "svm_pointer is not from clSVMAlloc");
  });
}

cl_int clEnqueueSVMFree(cl_command_queue QueueHandle, cl_uint Count, void *Addresses[],
                        void(CL_CALLBACK *Free)(cl_command_queue, cl_uint, void *[], void *), void *UserData,
                        cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call = svmCall(QueueHandle, NumEvents, Events, EventOut);
    requireListAgrees(Addresses, Count);
    for (const void *Address : std::span(Addresses, check::host::IsWatching && !Free ? Count : 0))
      check::host::noteFree(Address, /*IsEnqueued=*/true);
    auto FreeAll = [=, &Owner = Call.context(), List = std::vector(Addresses, Addresses + Count)]() mutable {
      if (Free)
        return Free(QueueHandle, Count, List.data(), UserData);
      for (const void *Address : List)
        Owner.sharedMemory().remove(Address);
    };
    Call.submit<HostCommand>(CL_COMMAND_SVM_FREE, CL_FALSE, std::move(FreeAll));
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue QueueHandle, cl_bool Blocking, void *Target, const void *Source, size_t Size,
                          cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call = svmCall(QueueHandle, NumEvents, Events, EventOut);
    submitCopyByAddress(Call, CL_COMMAND_SVM_MEMCPY, Blocking, Target, Source, Size);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue QueueHandle, void *Target, const void *Pattern, size_t PatternSize,
                           size_t Size, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call = svmCall(QueueHandle, NumEvents, Events, EventOut);
    submitFillByAddress(Call, CL_COMMAND_SVM_MEMFILL, Target, Pattern, PatternSize, Size);
  });
}

cl_int clEnqueueSVMMap(cl_command_queue QueueHandle, cl_bool Blocking, cl_map_flags Flags, void *Address, size_t Size,
                       cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call = svmCall(QueueHandle, NumEvents, Events, EventOut);
    require(Address && Size != 0, CL_INVALID_VALUE, "svm_ptr is null or size is zero");
    requireValidMapFlags(Flags);
    submitMapping(Call, CL_COMMAND_SVM_MAP, Blocking,
                  {nullptr, {hostBytes(Address)}, {Size}, (Flags & ~CL_MAP_READ) != 0, hostBytes(Address)},
                  /*Moves=*/Flags != CL_MAP_WRITE_INVALIDATE_REGION);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue QueueHandle, void *Address, cl_uint NumEvents, const cl_event *Events,
                         cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call = svmCall(QueueHandle, NumEvents, Events, EventOut);
    require(Address != nullptr, CL_INVALID_VALUE, "svm_ptr is null");
    submitMapping(Call, CL_COMMAND_SVM_UNMAP, CL_FALSE, {.Place = {hostBytes(Address)}, .Device = hostBytes(Address)},
                  /*Moves=*/false);
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue QueueHandle, cl_uint Count, const void **Addresses, const size_t *Sizes,
                              cl_mem_migration_flags Flags, cl_uint NumEvents, const cl_event *Events,
                              cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call = svmCall(QueueHandle, NumEvents, Events, EventOut);
    require(Addresses && Count != 0, CL_INVALID_VALUE, "no pointer is given");
    requireValidMigrationFlags(Flags);
    for (cl_uint Index = 0; Index < Count; ++Index) {
      const std::optional<SharedBlock> Block = Call.context().sharedMemory().find(Addresses[Index]);
      const size_t Size = Sizes ? Sizes[Index] : 0;
      require(Addresses[Index] && (Size == 0 || (Block && Block->holds(Addresses[Index], Size))), CL_INVALID_VALUE,
              "a range is not inside one allocation of clSVMAlloc");
    }
    Call.submit<EmptyCommand>(CL_COMMAND_SVM_MIGRATE_MEM, CL_FALSE);
  });
}
