// cl_intel_unified_shared_memory. Its three kinds of allocation differ only in what the queries say.
#include "MemoryChecks.h"
#include "Platform.h"
#include "PropertyList.h"

#include "weft/abi/Launch.h"
#include "weft/runtime/MemoryCommands.h"
#include "weft/settings/Settings.h"

#include <bit>

namespace weft {
namespace {

cl_mem_alloc_flags_intel checkedAllocationFlags(SharedKind Kind, const cl_mem_properties_intel *Properties) {
  constexpr cl_bitfield Placement =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const cl_bitfield Allowed = CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (Kind == SharedKind::Shared ? Placement : 0);
  cl_mem_alloc_flags_intel Flags = 0;
  readProperties(Properties, CL_INVALID_PROPERTY, [&](cl_mem_properties_intel Name, cl_mem_properties_intel Value) {
    require(Name == CL_MEM_ALLOC_FLAGS_INTEL && (Value & ~Allowed) == 0 && (Value & Placement) != Placement,
            CL_INVALID_PROPERTY, "an allocation property is unknown or has a bad value");
    Flags = Value;
  });
  return Flags;
}

void *allocate(SharedKind Kind, cl_context ContextHandle, cl_device_id DeviceHandle,
               const cl_mem_properties_intel *Properties, size_t Size, cl_uint Alignment) {
  Context &Owner = unwrap<Context>(ContextHandle);
  Device *Home = DeviceHandle || Kind == SharedKind::Device ? &unwrapDeviceOf(Owner, DeviceHandle) : nullptr;
  // SYCL's aligned_alloc passes on any alignment, while the extension stops at that of the largest type.
  const size_t MaxAlignment = settings().Sycl ? device::Allocation::MaxAlignment : abi::MemoryAlignment;
  require(std::popcount(Alignment) <= 1 && Alignment <= MaxAlignment, CL_INVALID_VALUE,
          "alignment is not a power of two, or is too large");
  const cl_mem_alloc_flags_intel Flags = checkedAllocationFlags(Kind, Properties);
  requireAllocatable(Size);
  return Owner.sharedMemory().allocate({.Kind = Kind, .Size = Size, .Home = Home, .Flags = Flags}, Alignment);
}

/// An empty block, of the kind Svm, for any address that is not unified shared memory.
SharedBlock blockAt(Context &Owner, const void *Address) {
  const SharedBlock Found = Owner.sharedMemory().find(Address).value_or(SharedBlock());
  return Found.Kind == SharedKind::Svm ? SharedBlock() : Found;
}

void release(cl_context Handle, void *Address, bool Blocking) {
  Context &Owner = unwrap<Context>(Handle);
  require(blockAt(Owner, Address).Start == Address, CL_INVALID_VALUE, "ptr is not the start of an allocation");
  if (Address && Blocking)
    for (const Ref<Command> &Outstanding : Owner.outstandingCommands())
      Outstanding->wait();
  if (check::host::IsWatching)
    check::host::noteFree(Address, /*IsEnqueued=*/Blocking);
  Owner.sharedMemory().remove(Address);
}

cl_unified_shared_memory_type_intel typeOf(SharedKind Kind) {
  switch (Kind) {
  case SharedKind::Host: return CL_MEM_TYPE_HOST_INTEL;
  case SharedKind::Device: return CL_MEM_TYPE_DEVICE_INTEL;
  case SharedKind::Shared: return CL_MEM_TYPE_SHARED_INTEL;
  case SharedKind::Svm: break;
  }
  return CL_MEM_TYPE_UNKNOWN_INTEL;
}

void queryAllocation(const SharedBlock &Block, cl_mem_info_intel Name, InfoWriter Out) {
  switch (Name) {
  case CL_MEM_ALLOC_TYPE_INTEL: return Out.write<cl_unified_shared_memory_type_intel>(typeOf(Block.Kind));
  case CL_MEM_ALLOC_BASE_PTR_INTEL: return Out.write<void *>(Block.Start);
  case CL_MEM_ALLOC_SIZE_INTEL: return Out.write<size_t>(Block.Size);
  case CL_MEM_ALLOC_DEVICE_INTEL: return Out.write<cl_device_id>(wrap(Block.Home));
  case CL_MEM_ALLOC_FLAGS_INTEL: return Out.write<cl_mem_alloc_flags_intel>(Block.Flags);
  default: refuseQuery();
  }
}

} // namespace
} // namespace weft

using namespace weft;

void *clHostMemAllocINTEL(cl_context Handle, const cl_mem_properties_intel *Properties, size_t Size, cl_uint Alignment,
                          cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut,
                   [&] { return allocate(SharedKind::Host, Handle, nullptr, Properties, Size, Alignment); });
}

void *clDeviceMemAllocINTEL(cl_context Handle, cl_device_id Home, const cl_mem_properties_intel *Properties,
                            size_t Size, cl_uint Alignment, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut,
                   [&] { return allocate(SharedKind::Device, Handle, Home, Properties, Size, Alignment); });
}

void *clSharedMemAllocINTEL(cl_context Handle, cl_device_id Home, const cl_mem_properties_intel *Properties,
                            size_t Size, cl_uint Alignment, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut,
                   [&] { return allocate(SharedKind::Shared, Handle, Home, Properties, Size, Alignment); });
}

cl_int clMemFreeINTEL(cl_context Handle, void *Address) {
  return apiCall(Handle, [&] { release(Handle, Address, false); });
}

cl_int clMemBlockingFreeINTEL(cl_context Handle, void *Address) {
  return apiCall(Handle, [&] { release(Handle, Address, true); });
}

cl_int clGetMemAllocInfoINTEL(cl_context Handle, const void *Address, cl_mem_info_intel Name, size_t Room, void *Value,
                              size_t *SizeOut) {
  return apiQuery(Handle, Name,
                  [&] { queryAllocation(blockAt(unwrap<Context>(Handle), Address), Name, {Room, Value, SizeOut}); });
}

cl_int clEnqueueMemFillINTEL(cl_command_queue QueueHandle, void *Target, const void *Pattern, size_t PatternSize,
                             size_t Size, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    submitFillByAddress(Call, CL_COMMAND_MEMFILL_INTEL, Target, Pattern, PatternSize, Size);
  });
}

cl_int clEnqueueMemsetINTEL(cl_command_queue QueueHandle, void *Target, cl_int Value, size_t Size, cl_uint NumEvents,
                            const cl_event *Events, cl_event *EventOut) {
  const auto Byte = static_cast<cl_uchar>(Value);
  return clEnqueueMemFillINTEL(QueueHandle, Target, &Byte, 1, Size, NumEvents, Events, EventOut);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue QueueHandle, cl_bool Blocking, void *Target, const void *Source,
                            size_t Size, cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    submitCopyByAddress(Call, CL_COMMAND_MEMCPY_INTEL, Blocking, Target, Source, Size);
  });
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue QueueHandle, const void *Address, size_t, cl_mem_migration_flags Flags,
                                cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(Address != nullptr, CL_INVALID_VALUE, "ptr is null");
    requireValidMigrationFlags(Flags);
    Call.submit<EmptyCommand>(CL_COMMAND_MIGRATEMEM_INTEL, CL_FALSE);
  });
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue QueueHandle, const void *Address, size_t, cl_mem_advice_intel Advice,
                               cl_uint NumEvents, const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(Address != nullptr, CL_INVALID_VALUE, "ptr is null");
    require(Advice == 0, CL_INVALID_VALUE, "the only advice is 0, the default");
    Call.submit<EmptyCommand>(CL_COMMAND_MEMADVISE_INTEL, CL_FALSE);
  });
}
