// The meaning of the calls in kernel-lib/intrinsics.h, one work-item at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace weft::differential {

/// One place where a work-item hands control to the machine. Operands and results are bits, zero-extended.
struct Intrinsic {
  enum class Action : uint8_t {
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    GlobalOffset,
    LocalSize,
    EnqueuedLocalSize,
    NumGroups,
    LocalLinearId,
    WorkDim,
    LaneId,
    LaneCount,
    SubGroupId,
    AddressSpace,
    Iterate, ///< A backward branch.
    // The rest wait for other work-items.
    Rejoin, ///< A backward branch in a loop with operations on lanes.
    Barrier,
    Ballot,
    Broadcast,
    Shuffle,
    Reduce,
    Inclusive,
    Exclusive,
    Cluster,
  };
  enum class Operation : uint8_t { Add, Mul, Min, Max, And, Or, Xor };

  Action Kind = Action::Iterate;
  bool OfLanes = false; ///< It waits for a sub-group, and not for the whole group.
  uint32_t Dimension = 0;
  Operation Combiner = Operation::Add;
  char Class = 'u'; ///< Of the operands: i, u or f.
  uint32_t Bits = 32;
  /// Where a sub-group's lanes wait at different places, those at the lowest position go first, so that lanes
  /// meet again as early as they can.
  std::vector<uint32_t> Position;

  /// Throws std::logic_error for a name that has no meaning here.
  static Intrinsic named(const std::string &Name);
};

struct Participant {
  uint32_t Index = 0; ///< The lane, or the linear local id.
  uint64_t Value = 0;
  uint64_t Selector = 0; ///< The second operand.
  uint64_t Result = 0;
};

/// Gives each participant, in the order of their indices, its result. Returns false if one reads from an absent one.
bool exchange(const Intrinsic &Call, std::span<Participant *const> All, uint32_t LaneCount);

} // namespace weft::differential
