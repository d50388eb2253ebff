#pragma once

#include "weft/abi/Checks.h"
#include "weft/device/Groups.h"

#include <map>
#include <optional>
#include <tuple>

namespace weft::check {

inline constexpr uint32_t NoSite = UINT32_MAX;

/// What went wrong at a site, in numbers. It is put into words only once the launch has ended.
struct Incident {
  abi::Check Which{};
  uint32_t Site = NoSite;
  uint32_t OtherSite = NoSite;
  device::Sizes Item{}; ///< The global id.
  std::optional<device::Sizes> OtherItem;
  uint32_t Object = 0;
  int64_t Offset = 0; ///< For an image, the address of its descriptor.
  uint64_t Bytes = 0;
  /// A pixel's coordinates; or how many work-items have arrived, and how many should have.
  std::array<int64_t, 3> Numbers{};
  uint64_t Count = 1;
};

/// Keeps that of the lowest work-item for each check and pair of sites, and counts the others.
class Incidents {
public:
  /// Drops it if there is no memory, as the kernel's frames cannot be unwound.
  void add(const Incident &New) noexcept try {
    const auto [Entry, IsNew] = Distinct.try_emplace({New.Site, New.OtherSite, New.Which}, New);
    if (IsNew)
      return;
    Incident &Known = Entry->second;
    const uint64_t Count = Known.Count + New.Count;
    if (std::tie(New.Item[2], New.Item[1], New.Item[0]) < std::tie(Known.Item[2], Known.Item[1], Known.Item[0]))
      Known = New;
    Known.Count = Count;
  } catch (const std::bad_alloc &) {
    return;
  }

  std::map<std::tuple<uint32_t, uint32_t, abi::Check>, Incident> Distinct;
};

} // namespace weft::check
