#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace weft::device {

/// The workers of one device or sub-device, by number. Workers with close numbers share caches.
class Team {
public:
  explicit Team(std::vector<uint32_t> Ascending) : Members(std::move(Ascending)) {}

  uint32_t size() const { return Members.size(); }
  uint32_t operator[](uint32_t Rank) const { return Members[Rank]; }
  const std::vector<uint32_t> &members() const { return Members; }

  /// The worker's place in the team, or size() if it has none.
  uint32_t rankOf(uint32_t Worker) const {
    const auto Found = std::lower_bound(Members.begin(), Members.end(), Worker);
    return Found != Members.end() && *Found == Worker ? Found - Members.begin() : size();
  }
  bool contains(uint32_t Worker) const { return rankOf(Worker) != size(); }

private:
  std::vector<uint32_t> Members;
};

} // namespace weft::device
