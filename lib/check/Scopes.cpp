#include "Scopes.h"

namespace weft::check {
namespace {

using abi::MemoryScope;

bool reaches(const ScopeDetector::Use &Own, const ScopeDetector::Use &Other) {
  switch (Own.Scope) {
  case MemoryScope::WorkItem: return Own.Item == Other.Item;
  case MemoryScope::SubGroup: return Own.Group == Other.Group && Own.SubGroup == Other.SubGroup;
  case MemoryScope::WorkGroup: return Own.Group == Other.Group;
  default: return true;
  }
}

} // namespace

std::optional<ScopeDetector::Use> ScopeDetector::add(uint64_t Address, const Use &New) {
  constexpr size_t MostAddresses = 1 << 20;
  const auto Found = Latest.find(Address);
  if (Found == Latest.end()) {
    if (Latest.size() < MostAddresses)
      Latest.emplace(Address, New);
    return std::nullopt;
  }
  Use &Old = Found->second;
  if (!reaches(Old, New) || !reaches(New, Old))
    return Old;
  if (Old.Scope == MemoryScope::Device || Old.Scope == MemoryScope::AllDevices)
    Old = New;
  return std::nullopt;
}

} // namespace weft::check
