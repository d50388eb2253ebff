#include "CheckedArguments.h"

#include "weft/abi/CheckTable.h"
#include "weft/abi/CheckedLaunch.h"
#include "weft/api/Extensions.h"

namespace weft {
namespace {

uint64_t addressOf(const void *Pointer) { return reinterpret_cast<uintptr_t>(Pointer); }

check::Extent extentOf(const SharedBlock &Block) {
  const cl_bitfield Flags = Block.Kind == SharedKind::Svm ? Block.Flags : 0;
  return {Block.noun(), addressOf(Block.Start), Block.Size, (Flags & CL_MEM_READ_ONLY) != 0,
          (Flags & CL_MEM_WRITE_ONLY) != 0};
}

check::Extent extentOf(const MemoryObject &Memory) {
  return {!Memory.isBuffer() ? "an image"
          : Memory.parent()  ? "a sub-buffer"
                             : "a buffer",
          addressOf(Memory.data()), Memory.size(), (Memory.flags() & (CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT)) != 0,
          Memory.isBuffer() && (Memory.flags() & CL_MEM_WRITE_ONLY) != 0};
}

} // namespace

check::Arguments describeArguments(const Kernel &Launched) {
  const abi::KernelDescription &Declared = Launched.description();
  check::Arguments Given{Declared.Name, std::vector<check::Argument>(Declared.Arguments.size())};
  for (size_t Index = 0; Index < Declared.Arguments.size(); ++Index) {
    const Kernel::Binding &Bound = Launched.bindings()[Index];
    auto &[Object, Value, IsRestrict] = Given.ByIndex[Index];
    IsRestrict = (Declared.Arguments[Index].TypeQualifiers & CL_KERNEL_ARG_TYPE_RESTRICT) != 0;
    if (Bound.Memory) {
      const MemoryObject &Memory = *Bound.Memory->Object.load(std::memory_order_relaxed);
      Object = extentOf(Memory);
      Value = Memory.imageDescriptor() ? addressOf(Memory.imageDescriptor()) : Object.Start;
    } else if (Bound.IsAddress) {
      Value = fixedValue(Declared.Arguments[Index], Launched.argumentBlock().data());
      const auto Block = Launched.context().sharedMemory().find(reinterpret_cast<const void *>(Value));
      Object = Block ? extentOf(*Block)
                     : check::Extent{"host memory", abi::LowestAddress, abi::AddressLimit - abi::LowestAddress};
    } else if (Declared.Arguments[Index].Kind == abi::ArgumentKind::LocalPointer) {
      Object = {.Noun = "local memory", .Size = Bound.Bytes};
    }
  }
  return Given;
}

bool hasInteriorPointer(const check::Arguments &Given) {
  return std::ranges::any_of(Given.ByIndex, [](const check::Argument &Each) {
    return Each.Value != Each.Object.Start && Each.Value - Each.Object.Start < Each.Object.Size;
  });
}

void addAllocations(check::Arguments &Given, const build::Variant &Code, Context &Owner) {
  Given.Allocations = {check::Extent()};
  if (Code.Checks->Locates)
    for (const SharedBlock &Block : Owner.sharedMemory().blocks())
      Given.Allocations.push_back(extentOf(Block));
}

} // namespace weft
