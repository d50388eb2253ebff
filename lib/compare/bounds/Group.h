// Runs work-groups on sets of values, one work-item after another.
#pragma once

#include "Memory.h"
#include "weft/capture/Records.h"

#include <chrono>
#include <span>

namespace weft::compare::bounds {

struct NoBounds : std::runtime_error {
  using runtime_error::runtime_error;
};

using Deadline = std::chrono::steady_clock::time_point;

struct Shape {
  uint32_t Dimensions = 1;
  capture::Extent Offset{}, Global{}, Local{}; ///< The sizes are 1 in the dimensions that are not used.
  uint32_t SubGroupSize = 1;

  uint64_t groups(size_t Dimension) const { return (Global[Dimension] + Local[Dimension] - 1) / Local[Dimension]; }
  uint64_t groups() const { return groups(0) * groups(1) * groups(2); }
  capture::Extent groupAt(uint64_t LinearId) const {
    return {LinearId % groups(0), LinearId / groups(0) % groups(1), LinearId / groups(0) / groups(1)};
  }
};

/// Where a branch is uncertain, a work-item goes both ways. It always runs the first of the blocks that wait, so the
/// ways meet again, and their values are joined, as early as they can be.
class Group {
public:
  struct Setup {
    const Kernel &Code;
    const Arithmetic &Compute;
    Memory &Places;
    Shape Range;
    std::vector<Value> Registers; ///< As each work-item starts.
    uint32_t MostForks;           ///< After so many in a row, what a loop changes may be anything.
    bool Traces;
    Deadline Until;
  };

  explicit Group(Setup Given) : With(std::move(Given)) {}

  /// Throws NoBounds at the deadline.
  void run(uint64_t LinearId);

  static bool waits(const Kernel &Code);

private:
  static constexpr uint32_t Ended = UINT32_MAX;

  struct Item {
    std::vector<Value> Registers;
    uint32_t Id = 0, Next = 0, Forks = 0, DoubtfulBranches = 0;
    Causes Doubt = 0;                       ///< Of the branches that left others waiting.
    std::vector<uint32_t> Waiting;          ///< The first steps of blocks, from the last.
    std::map<uint32_t, uint64_t> ChangesAt; ///< Memory::changes() when each edge back was last taken.
  };

  void start(Item &One, uint32_t Id) const;
  /// Up to a step that needs other work-items.
  void advance(Item &One);
  bool widens(const Item &One) const;
  void branch(Item &One, const Step &Next);
  void follow(Item &One, uint32_t Index) const;
  uint64_t answer(const Item &One, const Step &Next) const;
  const Step *stepOf(const Item &One) const { return One.Next == Ended ? nullptr : &With.Code.Steps[One.Next]; }

  // Collectives.cpp
  /// Lets those go on that wait at the first step, of lanes or not. Returns whether there were any.
  bool gather(std::span<Item> Among, bool OfLanes);
  void share(const Step &Next, std::span<Item *const> Members, std::span<Item> Among) const;

  Setup With;
  std::vector<Item> Items;
  capture::Extent Id{}, Size{};
  uint64_t Branches = 0, Widenings = 0;
};

} // namespace weft::compare::bounds
