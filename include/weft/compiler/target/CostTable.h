#pragma once

namespace weft::compiler {

/// What one CPU does cheaply, in numbers. `weft-bench --sweep` shows how well the planner does with them.
struct CostTable {
  unsigned RegisterBits;
  unsigned Registers;

  // Which of the instructions that LLVM calls legal are worth using.
  unsigned NarrowestMaskedElementBits; ///< Of masked loads and stores; above 64 where there are none.
  bool FastMaskedStore;
  bool FastGather;
  bool FastScatter;
  bool HasMaskRegisters;
  bool HasVariablePermute;
  bool HasStructureAccesses; ///< One instruction loads or stores up to four registers, interleaved.
  bool ExtractsInPairs;      ///< Two lanes of 32 bits leave a register more cheaply as one of 64.

  // Cycles from one operation to the next that does not depend on it, for a scalar or for one register.
  double Scalar;
  double Integer;
  double Float;
  double Multiply;
  double LongMultiply; ///< Of lanes of 64 bits.
  double Divide;       ///< Or a square root.
  double IntegerDivide;
  double MathFunction;
  double Shuffle;
  double Load;
  double Store;
  double MaskedStore;
  double Spill;  ///< For an operation on values that have no registers.
  double Branch; ///< On a mask.
  double Decode; ///< For each instruction of code that outgrows DecodedInstructions.
  double Atomic;
  double Call;

  // The same for each lane.
  double LaneIndex; ///< Moving it to a scalar register.
  double LaneLoad;
  double LaneStore;
  double Gather;
  double Scatter;
  double LaneByLane; ///< The round of a loop over the active lanes.

  // Cycles until a result is there.
  double FloatLatency;
  double MultiplyLatency;
  double DivideLatency;
  double LoadLatency; ///< Some miss the first cache.
  double GatherLatency;
  double MaskLatency; ///< From a comparison to the mask of the next round.
  double Misprediction;

  // In instructions.
  double Window; ///< How far ahead the core looks for independent work.
  double DecodedInstructions;
};

} // namespace weft::compiler
