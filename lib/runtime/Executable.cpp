#include "weft/runtime/Executable.h"

#include "Services.h"

#include "weft/device/Launcher.h"
#include "weft/device/Machine.h"
#include "weft/device/Profile.h"
#include "weft/runtime/Device.h"
#include "weft/runtime/Error.h"
#include "weft/runtime/Printer.h"
#include "weft/runtime/SubGroupSize.h"
#include "weft/settings/Semantics.h"
#include "weft/settings/Settings.h"

#include <cstring>

namespace weft {

KernelCode::KernelCode(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Declared,
                       abi::Semantics Wanted)
    : Module(std::move(Program)), Original(Declared), Description(Declared), Meaning(std::move(Wanted)) {
  Description.RequiredSubGroupSize = chooseSubGroupSize(Declared, Meaning);
  for (uint32_t Index = 0; Index < Description.Arguments.size(); ++Index)
    if (const abi::ArgumentKind Kind = Description.Arguments[Index].Kind;
        Kind == abi::ArgumentKind::Image || Kind == abi::ArgumentKind::Sampler)
      AlwaysFixed.push_back(Index);
}

bool KernelCode::takesSameArguments(const KernelCode &Other) const {
  return std::ranges::equal(Description.Arguments, Other.Description.Arguments,
                            [](const auto &Own, const auto &Theirs) {
                              return Own.Kind == Theirs.Kind && Own.Offset == Theirs.Offset &&
                                     Own.Size == Theirs.Size && Own.TypeName == Theirs.TypeName;
                            });
}

KernelCode &KernelCode::varied(const abi::Semantics &Wanted) {
  const std::lock_guard Guard(Lock);
  const auto Found = std::ranges::find(Variations, Wanted, &KernelCode::Meaning);
  return Found != Variations.end() ? *Found : Variations.emplace_back(Module, Original, Wanted);
}

VariantFamily &KernelCode::familyFor(bool LargeIds, bool RaggedRows, const std::byte *Arguments) {
  const auto ValueOf = [&](uint32_t Index) { return fixedValue(Description.Arguments[Index], Arguments); };
  const auto Serves = [&](const VariantFamily &Family) {
    const abi::VariantKey &Key = Family.key();
    return Key.LargeIds == LargeIds && Key.RaggedRows == RaggedRows &&
           std::ranges::all_of(Key.FixedArguments,
                               [&](const auto &Fixed) { return ValueOf(Fixed.Index) == Fixed.Value; });
  };
  if (VariantFamily *Known = Latest.load(std::memory_order_acquire); Known && Serves(*Known))
    return *Known;

  const std::lock_guard Guard(Lock);
  auto Found = std::ranges::find_if(Families, Serves);
  if (Found == Families.end()) {
    abi::VariantKey Key{
        .LargeIds = LargeIds, .RaggedRows = RaggedRows, .Checks = settings().probes(), .Meaning = Meaning};
    for (const uint32_t Index : AlwaysFixed)
      Key.FixedArguments.push_back({Index, ValueOf(Index)});
    Found = Families.emplace(Families.end(), Module, Description, std::move(Key));
  }
  Latest.store(&*Found, std::memory_order_release);
  return *Found;
}

Executable::Executable(std::shared_ptr<const build::Module> Linked, std::shared_ptr<DestructorCallbacks> Callbacks)
    : Module(std::move(Linked)), OnRelease(std::move(Callbacks)) {
  // The reference and shuffling have orders of their own.
  abi::Semantics Meaning = processSemantics();
  Meaning.RunsInWarps = device::profile().RunsInWarps && !Meaning.isRepeatable();
  for (const auto *List : {&description().Kernels, &description().Blocks})
    for (const abi::KernelDescription &Declared : *List)
      ByName[Declared.Name] = &Kernels.emplace_back(Module, Declared, Meaning);
}

Executable::~Executable() {
  if (Finalizer)
    runOnce(*Finalizer);
}

KernelCode *Executable::find(std::string_view Name) {
  const auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : Found->second;
}

void Executable::anticipate(KernelCode &Code) {
  // Some applications create every kernel of a large program, and launch a few.
  constexpr uint32_t MaxGuesses = 4;
  if (Code.alwaysFixed().empty() && Guesses.fetch_add(1, std::memory_order_relaxed) < MaxGuesses)
    Code.familyFor(false, false, nullptr).anticipate();
}

void Executable::prepare() {
  Guesses.store(0, std::memory_order_relaxed);
  if (Prepared.load())
    return;
  // Both are loaded now: no call could report a failure later, and the lock must not be held meanwhile.
  const auto Load = [this](const char *Name) {
    build::VariantOutcome Loaded = build::loadVariant(*Module, {.Name = Name}, {.Meaning = processSemantics()});
    if (!Loaded.Result)
      refuse(CL_OUT_OF_RESOURCES, "no code could be generated for the program's variables: " + Loaded.Log);
    return std::move(Loaded.Result);
  };
  const auto First = description().HasInitializer ? Load(abi::InitializerKernel) : nullptr;
  auto Last = description().HasDestructors ? Load(abi::FinalizerKernel) : nullptr;

  const std::lock_guard Guard(Lock);
  if (Prepared.load())
    return;
  if (const uint64_t Bytes = description().VariableBytes; Bytes != 0) {
    require(Bytes <= Device::maxAllocationBytes(), CL_OUT_OF_RESOURCES, "the program's variables are too large");
    Variables = device::Allocation(Bytes, VariableAlignment);
    std::memset(Variables.data(), 0, Bytes);
  }
  require(!First || runOnce(*First), CL_OUT_OF_RESOURCES,
          "there is no memory to initialise the program's variables in");
  Finalizer = std::move(Last);
  Prepared.store(true);
}

bool Executable::runOnce(const build::Variant &Code) noexcept {
  abi::Launch Record{.ProgramVariables = Variables.data(), .Serve = serveKernel};
  Printer Printed;
  Printed.attachTo(Record);
  return device::launch(device::allWorkers(), Code.Entry, Code.Description, {.Local{1, 1, 1}}, Record, 0).has_value();
}

} // namespace weft
