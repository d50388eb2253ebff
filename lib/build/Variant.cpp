#include "weft/build/Variant.h"

#include "Digest.h"
#include "KernelObject.h"
#include "weft/abi/Fields.h"
#include "weft/build/Cache.h"
#include "weft/build/Compiler.h"
#include "weft/build/HostCode.h"

namespace weft::build {
namespace {

CacheKey keyOf(const Module &Program, const abi::KernelDescription &Kernel, const abi::VariantKey &Key) {
  return {EntryKind::Kernel, digestOf(abi::encode(compilerId(), Program.digest(), Kernel, Key, hostCodeOptions()))};
}

/// An entry is the shared object, then the encoded description, then one byte for the size of that.
std::string pack(const abi::GenerateResult &Result) {
  const std::string Description = abi::encode(Result.Description);
  return Result.SharedObject + Description + static_cast<char>(Description.size());
}

std::optional<KernelObject> unpack(CacheEntry Entry) {
  std::string &Bytes = Entry.Contents;
  const size_t Size = Bytes.empty() ? 0 : static_cast<uint8_t>(Bytes.back());
  if (Bytes.size() <= Size + 1)
    return std::nullopt;
  const size_t Start = Bytes.size() - 1 - Size;
  const auto Description = abi::decode<abi::VariantDescription>(std::string_view(Bytes).substr(Start, Size));
  if (!Description)
    return std::nullopt;
  Bytes.resize(Start);
  return KernelObject{std::move(Bytes), std::move(Entry.Path), *Description};
}

} // namespace

std::optional<KernelObject> findKernelObject(const Module &Program, const abi::KernelDescription &Kernel,
                                             const abi::VariantKey &Key) {
  std::optional<CacheEntry> Entry = Cache::ofProcess().find(keyOf(Program, Kernel, Key));
  return Entry ? unpack(std::move(*Entry)) : std::nullopt;
}

KernelObject generateKernelObject(const Module &Program, const abi::KernelDescription &Kernel,
                                  const abi::VariantKey &Key, Urgency When) {
  abi::GenerateResult Result = askCompiler({Program.portable().Bitcode, Kernel, Key, hostCodeOptions()}, When);
  if (!Result.Succeeded)
    return {.Log = std::move(Result.Log)};
  std::string Path = compilerId().empty() ? "" : Cache::ofProcess().store(keyOf(Program, Kernel, Key), pack(Result));
  return {std::move(Result.SharedObject), std::move(Path), Result.Description};
}

std::shared_ptr<const Variant> findVariant(const Module &Program, const abi::KernelDescription &Kernel,
                                           const abi::VariantKey &Key) {
  const std::optional<KernelObject> Object = findKernelObject(Program, Kernel, Key);
  return Object ? loadKernelObject(*Object).Result : nullptr;
}

VariantOutcome loadVariant(const Module &Program, const abi::KernelDescription &Kernel, const abi::VariantKey &Key) {
  if (std::shared_ptr<const Variant> Found = findVariant(Program, Kernel, Key))
    return {std::move(Found)};
  return loadKernelObject(generateKernelObject(Program, Kernel, Key, Urgency::Soon));
}

} // namespace weft::build
