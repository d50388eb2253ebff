#include "EntryFormat.h"

#include <cstring>

namespace weft::build {

std::string packKernel(const abi::GenerateResult &Result) {
  const std::string Description = abi::encode(Result.Description);
  const auto Size = static_cast<uint32_t>(Description.size());
  return (Result.SharedObject + Description).append(reinterpret_cast<const char *>(&Size), sizeof Size);
}

std::optional<KernelObject> unpackKernel(CacheEntry Entry) {
  std::string &Bytes = Entry.Contents;
  uint32_t Size = 0;
  if (Bytes.size() <= sizeof Size)
    return std::nullopt;
  std::memcpy(&Size, &Bytes[Bytes.size() - sizeof Size], sizeof Size);
  if (Bytes.size() - sizeof Size <= Size)
    return std::nullopt;
  const size_t Start = Bytes.size() - sizeof Size - Size;
  const auto Description = abi::decode<abi::VariantDescription>(std::string_view(Bytes).substr(Start, Size));
  if (!Description)
    return std::nullopt;
  Bytes.resize(Start);
  return KernelObject{std::move(Bytes), std::move(Entry.Path), *Description};
}

} // namespace weft::build
