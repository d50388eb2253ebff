#pragma once

namespace weft::compiler {

/// What one CPU does cheaply, in numbers. `weft-bench --sweep` shows how well the planner does with them.
struct CostTable {
  unsigned RegisterBits = 128;
  unsigned Registers = 16;

  // Which of the instructions that LLVM calls legal are worth using.
  unsigned NarrowestMaskedElementBits = 128; ///< Of masked loads and stores; above 64 where there are none.
  bool FastMaskedStore = false;
  bool FastGather = false;
  bool FastScatter = false;
  bool HasMaskRegisters = false;
  bool HasVariablePermute = false;
  bool ExtractsInPairs = false; ///< Two lanes of 32 bits leave a register more cheaply as one of 64.

  // Cycles from one operation to the next that does not depend on it, for a scalar or for one register.
  double Scalar = 0.28;
  double Integer = 0.3;
  double Float = 0.4;
  double Multiply = 0.5;
  double LongMultiply = 2; ///< Of lanes of 64 bits.
  double Divide = 4;       ///< Or a square root.
  double IntegerDivide = 7;
  double MathFunction = 30;
  double Shuffle = 0.6;
  double Load = 0.4;
  double Store = 0.8;
  double MaskedStore = 2;
  double Spill = 0.45;  ///< For an operation on values that have no registers.
  double Branch = 1.5;  ///< On a mask.
  double Decode = 0.45; ///< For each instruction of code that outgrows DecodedInstructions.
  double Atomic = 12;
  double Call = 6;

  // The same for each lane.
  double LaneIndex = 0.6; ///< Moving it to a scalar register.
  double LaneLoad = 0.6;
  double LaneStore = 1;
  double Gather = 0.7;
  double Scatter = 1.2;
  double LaneByLane = 3; ///< The round of a loop over the active lanes.

  // Cycles until a result is there.
  double FloatLatency = 4;
  double MultiplyLatency = 3;
  double DivideLatency = 13;
  double LoadLatency = 6; ///< Some miss the first cache.
  double GatherLatency = 24;
  double MaskLatency = 5; ///< From a comparison to the mask of the next round.
  double Misprediction = 16;

  // In instructions.
  double Window = 100; ///< How far ahead the core looks for independent work.
  double DecodedInstructions = 3000;
};

} // namespace weft::compiler
