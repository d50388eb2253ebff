#include "weft/runtime/Kernel.h"

#include "weft/runtime/Error.h"

namespace weft {

Kernel::Kernel(Program &Parent, std::string_view Name) : Object(Kind), Home(Parent) {
  const std::vector<std::shared_ptr<Executable>> Executables = Parent.attachKernel();
  try {
    for (const std::shared_ptr<Executable> &Linked : Executables)
      Devices.push_back({Linked, Linked ? Linked->find(Name) : nullptr});
    checkDefinitions(Name);
    Block.resize(description().ArgumentBytes);
    Bindings.resize(description().Arguments.size());
  } catch (...) {
    Parent.detachKernel();
    throw;
  }
}

Kernel::~Kernel() { Home->detachKernel(); }

void Kernel::checkDefinitions(std::string_view Name) {
  const auto Found = std::ranges::find_if(Devices, [](const OnDevice &Each) { return Each.Code != nullptr; });
  if (Found == Devices.end())
    refuse(CL_INVALID_KERNEL_NAME, "the program has no kernel named " + std::string(Name));
  First = &*Found;
  for (const OnDevice &Each : Devices)
    require(!Each.Linked || &Each == First || (Each.Code && Each.Code->takesSameArguments(*First->Code)),
            CL_INVALID_KERNEL_DEFINITION, "the kernel is not the same on all devices");
}

Ref<Kernel> Kernel::clone() const {
  Ref<Kernel> Copy = makeRef<Kernel>(*Home, description().Name);
  std::ranges::copy(Devices, Copy->Devices.begin());
  Copy->Block = Block;
  Copy->Bindings = Bindings;
  Copy->ReachesOther = ReachesOther;
  return Copy;
}

bool Kernel::isBlock() const {
  const std::vector<abi::KernelDescription> &Blocks = First->Linked->description().Blocks;
  return std::ranges::find(Blocks, description().Name, &abi::KernelDescription::Name) != Blocks.end();
}

const Kernel::OnDevice *Kernel::find(const Device &Target) const {
  const size_t Index = Home->indexOf(Target);
  return Index < Devices.size() && Devices[Index].Code ? &Devices[Index] : nullptr;
}

void Kernel::vary(const abi::Semantics &Meaning) {
  for (OnDevice &Each : Devices)
    if (Each.Code)
      Each.Code = &Each.Linked->find(description().Name)->varied(Meaning);
}

void Kernel::bind(uint32_t Index, const void *Bytes, Binding Facts) {
  const abi::ArgumentDescription &Argument = description().Arguments[Index];
  std::copy_n(static_cast<const std::byte *>(Bytes), Argument.Size, Block.data() + Argument.Offset);
  Bindings[Index] = std::move(Facts);
  Bindings[Index].IsSet = true;
}

void Kernel::setValue(uint32_t Index, const void *Bytes) { bind(Index, Bytes, {}); }

void Kernel::setMemory(uint32_t Index, MemoryObject *Memory) {
  if (!Memory) {
    setAddress(Index, nullptr);
    return;
  }
  const void *Address = Memory->isImage() ? static_cast<const void *>(Memory->imageDescriptor()) : Memory->data();
  bind(Index, static_cast<const void *>(&Address),
       {.IsAddress = Memory->usesSharedMemory() || Memory->hasDeviceAddress(),
        .Bytes = Memory->size(),
        .Memory = Memory->witness()});
}

void Kernel::setAddress(uint32_t Index, const void *Address) {
  Binding Facts;
  if (Address) {
    const std::optional<SharedBlock> Known = context().sharedMemory().find(Address);
    Facts = {.IsAddress = true, .Bytes = Known ? Known->Size : UnknownBytes};
  }
  bind(Index, static_cast<const void *>(&Address), Facts);
}

void Kernel::setLocal(uint32_t Index, size_t Bytes) { Bindings[Index] = {.IsSet = true, .Bytes = Bytes}; }

std::string Kernel::plural() const { return "kernels '" + description().Name + "' of " + Home->identity(); }

void Kernel::noteOutcome(uint32_t Index, bool HasFailed) {
  if (HasFailed)
    Refusals[Index] = check::host::captureStack();
  else
    Refusals.erase(Index);
}

void Kernel::checkArguments() {
  const abi::KernelDescription &Declared = description();
  const auto Report = [&](uint32_t Index, const char *Fault, const char *Note, check::host::Stack Cause) {
    const bool HasName = Index < Bindings.size() && !Declared.Arguments[Index].Name.empty();
    const std::string Name = HasName ? '\'' + Declared.Arguments[Index].Name + '\'' : std::to_string(Index);
    check::host::reportArgument(Declared.Name,
                                "the argument " + Name + " of this launch of '" + Declared.Name + "' " + Fault, Note,
                                std::move(Cause));
  };
  for (const auto &[Index, Call] : std::exchange(Refusals, {}))
    Report(Index, "could not be set", "this call failed", Call);
  for (uint32_t Index = 0; Index < Bindings.size(); ++Index) {
    const Binding &Bound = Bindings[Index];
    if (Bound.Memory) {
      if (const MemoryObject *Memory = Bound.Memory->Object; !Memory || Memory->applicationCount() == 0)
        Report(Index, "has been released", "it was released here", Bound.Memory->Released);
    } else if (Bound.IsAddress) {
      const auto *Address = reinterpret_cast<const void *>(fixedValue(Declared.Arguments[Index], Block.data()));
      if (check::host::Stack Call = check::host::whereFreed(Address);
          Call || (Bound.Bytes != UnknownBytes && !context().sharedMemory().find(Address)))
        Report(Index, "has been freed", "it was freed here", std::move(Call));
    }
  }
}

uint64_t Kernel::localBytes(const abi::KernelDescription &Declared) const {
  uint64_t Total = Declared.LocalBytes;
  for (size_t Index = 0; Index < Bindings.size(); ++Index)
    if (Declared.Arguments[Index].Kind == abi::ArgumentKind::LocalPointer)
      Total += std::min(Bindings[Index].Bytes, UINT64_MAX - Total);
  return Total;
}

} // namespace weft
