#include "FarArguments.h"

#include "weft/abi/CheckedLaunch.h"
#include "weft/abi/Variant.h"
#include "weft/runtime/Context.h"
#include "weft/runtime/Kernel.h"

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

uint64_t wordAt(const Kernel &Launched, size_t Offset) {
  uint64_t Word = 0;
  std::memcpy(&Word, Launched.argumentBlock().data() + Offset, sizeof Word);
  return Word;
}

bool leadsToOtherBlock(const Kernel &Launched, uint64_t From, uint64_t Distance) {
  const uint64_t Length = std::min(Distance, -Distance);
  if (Length >= abi::AddressLimit)
    return false;
  // The distance counts elements, whose size only the kernel knows.
  for (uint64_t Size = abi::MemoryAlignment; Size != 0 && Length * Size > abi::SmallObjectLimit / 2; Size /= 2)
    if (const uint64_t To = From + Distance * Size; To < abi::AddressLimit) {
      const auto Block = Launched.context().sharedMemory().find(reinterpret_cast<const void *>(To));
      if (Block && From - reinterpret_cast<uintptr_t>(Block->Start) >= Block->Size)
        return true;
    }
  return false;
}

} // namespace

bool holdsFarDistance(const Kernel &Launched) {
  const std::vector<Kernel::Binding> &Bindings = Launched.bindings();
  if (std::ranges::none_of(Bindings, &Kernel::Binding::IsAddress))
    return false;
  const std::vector<abi::ArgumentDescription> &Arguments = Launched.description().Arguments;
  for (const abi::ArgumentDescription &Value : Arguments) {
    if (Value.Kind != abi::ArgumentKind::Value || Value.Size % sizeof(uint64_t) != 0)
      continue;
    for (size_t Offset = Value.Offset; Offset < Value.Offset + Value.Size; Offset += sizeof(uint64_t))
      for (size_t Index = 0; Index < Arguments.size(); ++Index)
        if (Bindings[Index].IsAddress &&
            leadsToOtherBlock(Launched, wordAt(Launched, Arguments[Index].Offset), wordAt(Launched, Offset)))
          return true;
  }
  return false;
}

} // namespace weft
