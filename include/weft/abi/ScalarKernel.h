// A kernel as steps on scalars, with the errors that OpenCL allows spelled out. `weft compare` runs it on ranges.
#pragma once

#include "weft/abi/Fields.h"

namespace weft::abi::scalar {

/// The freedoms of the specification.
enum class Cause : uint8_t {
  Contraction,
  Denormals,
  Math,
  Native,
  Division,
  Filtering,
  PixelRounding,
  SumOrder,
  AtomicOrder,
  LocalSize,
  SubGroupSize,
  ZeroSign,
};

/// The operands are the registers A, B and C, in that order.
enum class Op : uint8_t {
  // On integers.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Least,
  Greatest,
  CountOnes,
  LeadingZeros,
  TrailingZeros,
  Resize,
  Compare, ///< Extra holds the Relations for which it is true.
  Advance, ///< The address A, plus B times Extra.

  // On floats.
  FloatAdd,
  FloatMultiply,
  FloatDivide,
  Fused,
  MaybeFused,
  Negate,
  CopySign,
  Function, ///< The one that Extra names, rounded correctly.
  Widen,    ///< A, give or take the larger of B ULPs and C. From holds the Cause, and Extra names the builtin.
  Blend,    ///< A, which a filter has made of B and C.
  FloatResize,
  FloatCompare,
  FromInteger,
  ToInteger,

  // On either.
  Copy,
  Select,
  Unless, ///< A, but undefined where B holds.

  // These need a work-item.
  Query, ///< Extra is a Query, and From its dimension.
  AddressSpace,
  Load,
  Store,
  Atomic,    ///< Applies the Op in Extra to the memory at A, and B. Copy exchanges, and Select does if it finds C.
  CopyBytes, ///< To A, from B, C of them.
  FillBytes,
  Barrier,    ///< A holds the fences.
  Collective, ///< From holds a Gathering, and Extra the Op that combines.
  Branch,     ///< Along the edge B where A holds, or else along C.
  Stop,
};

enum Relation : uint8_t { IsEqual = 1, IsGreater = 2, IsLess = 4, IsUnordered = 8 };

enum class Query : uint8_t {
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  GlobalOffset,
  LocalSize,
  EnqueuedLocalSize,
  GroupCount,
  LocalLinearId,
  Dimensions,
  LaneId,
  LaneCount,
  SubGroupId,
};

enum class Gathering : uint8_t { Barrier, Reduce, Inclusive, Exclusive, Cluster, Broadcast, Shuffle, Ballot };

enum StepFlag : uint8_t {
  IsSigned = 1,
  IsFloat = 2,
  MayFuse = 4,
  MayRegroup = 8,
  Saturates = 16,
  NeedsFinite = 32, ///< An infinity or a NaN makes the result undefined.
  AmongLanes = 64,
};

struct Step {
  Op Code = Op::Stop;
  uint8_t Width = 0; ///< In bits: of the result, or of what is stored.
  uint8_t From = 0;  ///< The width of A, unless the Op says otherwise.
  uint8_t Flags = 0;
  uint32_t To = 0, A = 0, B = 0, C = 0;
  uint32_t Extra = 0;
  uint32_t Line = 0; ///< An index of Kernel::Lines.

  bool has(StepFlag Flag) const { return (Flags & Flag) != 0; }
};

/// Blocks lie in an order in which only a loop's last one jumps back. A value leaves its loop only by a move.
struct Edge {
  uint32_t Target = 0;
  std::vector<Step> Moves;
};

/// A register's first contents: a constant, or bytes of an argument from an offset on.
struct Preset {
  uint32_t Register = 0;
  uint8_t Bytes = 0;
  uint64_t Value = 0;
};

struct Parameter {
  std::vector<Preset> Parts;
  bool PointsToBytes = false; ///< As that of a struct does.
};

/// As LLVM numbers them.
enum class Space : uint8_t { Private, Global, Constant, Local };

struct Variable {
  Space Lives = Space::Private;
  uint64_t Size = 0;
  std::string Contents; ///< Of a constant.
};

/// Each object has so much room on both sides that an index cannot reach the next. Variables are the first objects.
inline constexpr unsigned ObjectBits = 42;
inline constexpr uint64_t FirstObject = uint64_t{1} << 62U;
constexpr uint64_t addressOfObject(uint64_t Index) { return FirstObject + ((2 * Index + 1) << (ObjectBits - 1)); }

struct SourceLine {
  std::string File; ///< Empty for the program's own text.
  uint32_t Number = 0;
  std::string Text;
};

struct Kernel {
  std::string Log; ///< Why there are no steps.
  std::vector<Step> Steps;
  std::vector<Edge> Edges;
  uint32_t Registers = 1; ///< The first holds zero.
  std::vector<Preset> Constants;
  std::vector<Parameter> Arguments;
  std::vector<Variable> Variables;
  std::vector<std::string> Names;
  std::vector<SourceLine> Lines; ///< The first stands for none.
  KernelDescription Signature;
};

/// What the build options and the device allow, and what is known of the vendor and the kernel.
struct Freedoms {
  bool Relaxed = false;
  bool Finite = false;
  bool Flushes = false;
  bool RoundsDivision = false;
  std::optional<uint64_t> Fusion;                ///< A Semantics::Contract to which the vendor is held.
  std::vector<std::array<uint32_t, 2>> Suspects; ///< Lines and columns at which a check found undefined behaviour.
};

struct Request {
  std::string Bitcode; ///< Of an executable.
  KernelDescription Signature;
  Freedoms Allowed;
};

WEFT_FIELDS(Step, Code, Width, From, Flags, To, A, B, C, Extra, Line)
WEFT_FIELDS(Edge, Target, Moves)
WEFT_FIELDS(Preset, Register, Bytes, Value)
WEFT_FIELDS(Parameter, Parts, PointsToBytes)
WEFT_FIELDS(Variable, Lives, Size, Contents)
WEFT_FIELDS(SourceLine, File, Number, Text)
WEFT_FIELDS(Kernel, Log, Steps, Edges, Registers, Constants, Arguments, Variables, Names, Lines, Signature)
WEFT_FIELDS(Freedoms, Relaxed, Finite, Flushes, RoundsDivision, Fusion, Suspects)
WEFT_FIELDS(Request, Bitcode, Signature, Allowed)

} // namespace weft::abi::scalar
