#include "EntryFormat.h"

namespace weft::build {

std::string packKernel(const abi::GenerateResult &Result) {
  const std::string Description = abi::encode(Result.Description);
  return Result.SharedObject + Description + static_cast<char>(Description.size());
}

std::optional<KernelObject> unpackKernel(CacheEntry Entry) {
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

} // namespace weft::build
