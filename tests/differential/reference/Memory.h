#pragma once

#include "Expectation.h"

#include <array>
#include <functional>
#include <list>
#include <memory>
#include <unordered_map>

namespace weft::differential {

/// Who makes an access, and after how many barriers.
struct Moment {
  uint16_t Group = 0; ///< From 1; 0 in the history of a byte that nobody has touched.
  uint16_t Barriers = 0;
  uint16_t SubGroup = 0;
  uint16_t LaneBarriers = 0;
  uint16_t Item = 0;
};

/// A store is announced before it happens, for its bounds, and again afterwards, for its value.
enum class Access : uint8_t { Read, Atomic, WillWrite, Wrote };

/// The global, constant and local memory of one launch, with the history of each byte.
class Memory {
public:
  struct History {
    Moment Read, Write, Atomic;
    char Written = 0;
  };

  struct Region {
    std::string Name;
    char *Address = nullptr;
    uint64_t Size = 0;
    bool IsLocal = false;
    bool IsMapped = false;
    bool AllowsUndefinedReads = false;
    std::function<void(uint64_t Block, char *Bytes)> Fill; ///< Gives a block its contents on its first use.
    std::vector<BlockUse> Uses;
    std::unordered_map<uint64_t, std::array<History, BlockBytes>> Histories; ///< By block.

    ~Region();
    /// Work-items wait on this memory. A buffer of it starts as zeros.
    bool holdsSignals() const { return Name.find("signal") != std::string::npos; }
    /// Signals order the accesses to this memory, in ways that its history does not follow.
    bool isGuarded() const { return holdsSignals() || Name.find("guarded") != std::string::npos; }
    /// Sets Before, After and Uses.
    void describe(ExpectedArgument &Buffer) const;
  };

  /// A buffer is as long as the kernel turns out to need, up to some megabytes.
  Region &addBuffer(std::string Name, std::function<void(uint64_t, char *)> Fill);
  /// Allocates the variable if Address is null.
  Region &addVariable(std::string Name, char *Address, uint64_t Size, bool IsLocal);

  /// Makes local memory undefined.
  void startGroup(char Rubbish);
  void allowUndefinedReads();

  Region *find(const char *Address, uint64_t Size);

  /// Returns what is wrong with the access, or null. Stores of one value to one place are not taken for a race.
  static const char *record(Region &In, const char *Address, uint64_t Size, Access Kind, const Moment &Now);

private:
  std::list<Region> Regions;
};

} // namespace weft::differential
