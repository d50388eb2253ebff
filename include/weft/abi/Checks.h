// The checks that WEFT_CHECK can ask for.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace weft::abi {

enum class Check : uint8_t {
  Bounds,
  ReadOnly,
  Alignment,
  Division,
  Races,
  Barriers,
  Uninitialized,
  SameValue,
  LockStep,
  Members,
  SignedOverflow,
  Conversion,
  Mul24,
  Images,
  AtomicScope,
  AsyncCopy,
  Printf,
  WriteOnly,
  // These follow the host's calls.
  Restrict,
  Unwritten,
  Ordering,
  Transfers,
  Mapping,
  Arguments,
  Leaks,
  // These are no checks, but are compiled into a kernel in the same way.
  FollowUnwritten, ///< For a launch that may read global memory which nobody has written.
  Coverage,
};

struct CheckFacts {
  std::string_view Name;
  std::string_view Finds;
};

inline constexpr auto CheckList = std::to_array<CheckFacts>({
    {"bounds", "An access outside the object that its pointer came from"},
    {"read-only", "A write to read-only memory"},
    {"alignment", "An access that is not aligned for its type"},
    {"division", "An integer division by zero"},
    {"races", "A data race"},
    {"barriers", "A barrier or collective that only some work-items reach"},
    {"uninitialized", "A use of uninitialised local or private memory"},
    {"same-value", "A data race between writes of the same value"},
    {"lock-step", "Accesses that only the lock-step of a warp puts in order"},
    {"members", "An index that leaves a member of a struct, or a row of an array"},
    {"signed-overflow", "An overflow of signed integers"},
    {"conversion", "A conversion to an integer type that cannot hold the value"},
    {"mul24", "An operand of mul24 or mad24 that has more than 24 bits"},
    {"images", "An image function that does not suit the image's format or the sampler"},
    {"atomic-scope", "An atomic whose scope leaves out a work-item that uses the same memory"},
    {"async-copy", "An asynchronous copy that is never awaited, or whose arguments differ within the group"},
    {"printf", "A conversion of printf that does not suit its argument"},
    {"write-only", "A read of a buffer that was made with CL_MEM_WRITE_ONLY"},
    {"restrict", "Memory that is written, and is reached through a restrict argument and another one"},
    {"unwritten", "A use of global memory that nobody has written"},
    {"ordering", "Commands that touch the same memory with nothing to order them"},
    {"transfers", "Host memory that is used while a non-blocking command owns it"},
    {"mapping", "A breach of the rules for mapping"},
    {"arguments", "A launch with an argument that has been released, or that could not be set"},
    {"leaks", "Objects that pile up from one call"},
});
static_assert(CheckList.size() == static_cast<size_t>(Check::FollowUnwritten));

constexpr std::string_view nameOf(Check Which) { return CheckList[static_cast<size_t>(Which)].Name; }

/// A set of checks has this bit for each.
constexpr uint32_t bitOf(Check Which) { return 1U << static_cast<unsigned>(Which); }

constexpr uint32_t setOf(std::initializer_list<Check> Some) {
  uint32_t Bits = 0;
  for (const Check Each : Some)
    Bits |= bitOf(Each);
  return Bits;
}

/// Zero for an unknown name.
constexpr uint32_t bitOfCheckNamed(std::string_view Name) {
  const auto *Found = std::ranges::find(CheckList, Name, &CheckFacts::Name);
  return Found == CheckList.end() ? 0 : 1U << (Found - CheckList.begin());
}

constexpr bool includes(uint32_t Checks, Check Which) { return (Checks & bitOf(Which)) != 0; }

inline constexpr uint32_t EveryCheck = bitOf(Check::FollowUnwritten) - 1;
/// What `all` stands for. Writes of the same value are reported only on request.
inline constexpr uint32_t UsualChecks = EveryCheck & ~bitOf(Check::SameValue);
inline constexpr uint32_t HostChecks = EveryCheck & -bitOf(Check::Restrict);
inline constexpr uint32_t KernelChecks = UsualChecks & ~HostChecks;
inline constexpr uint32_t RaceChecks = setOf({Check::Races, Check::LockStep});
/// Those that must hear of a kernel's accesses to global memory.
inline constexpr uint32_t TrackingChecks =
    RaceChecks | setOf({Check::WriteOnly, Check::Restrict, Check::Unwritten, Check::Ordering, Check::Mapping});

} // namespace weft::abi
