// What is decided about a case before its first statement: the kind of kernel, and its launches.
#pragma once

#include "Case.h"
#include "Random.h"
#include "generator/Type.h"

namespace weft::differential {

/// No launch has more places than this in its extents w * h * d.
inline constexpr int MaxTotal = 2048;

/// The integer arguments that every launch sets:
///
///     w, h, d   the extents that the coordinates x, y and z stay below; `total` is their product
///     n         a limit near the total, or anywhere below it; `top` is INT_MAX - n
///     m         some multiple of the total, for grid-stride loops
///     a, b      from 0 to 6
///     r         from 0 to 40
///     u, q      any uint and any ulong
struct Plan {
  enum class Coordinates : uint8_t { GlobalId, GlobalIdLessOffset, GroupAndLocalId };
  enum class Guard : uint8_t { None, Branch, Return };

  int Dimensions = 1;
  int DenseDimension = 0; ///< Along which the linear index `i` runs fastest.
  Type Index = Int;       ///< Of the coordinates.
  Coordinates Ids = Coordinates::GlobalId;
  Guard Bounds = Guard::None; ///< With a guard, the range may be larger than the extents.
  bool ExtentsAreQueried = false;
  bool ObservesGroups = false;
  bool UsesBarriers = false;
  bool ReturnsPastBarriers = false;
  bool UsesSubGroups = false;
  bool Waits = false;
  int Functions = 0;
  bool UniformGroups = false;
  bool RequiresLocalSize = false;
  bool IsVersion2 = true;
  bool Contracts = false;
  bool RelaxesMath = false;
  bool FlushesDenormals = false;
  int EdgeFloatPercent = 0; ///< NaNs swallow other values, and with them other faults, so many kernels have few.
  std::vector<Type> Types;  ///< Few, so that values meet others of their type.
  std::vector<Launch> Launches;
  int LargestTotal = 0;
};

Plan makePlan(Random &Dice);

} // namespace weft::differential
