// Writes one kernel. Its methods are spread over the files of this folder by subject.
//
// Kernels are race-free by construction. Inputs are never written. Each output gives every work-item places of its
// own. A tile is written only between two barriers, and a counter takes only one commutative operation. Guarded
// data is touched only under its lock, or after its flag.
//
// Random choices are made in braced lists or in statements of their own, because only there does C++ fix their order.
#pragma once

#include "generator/Generator.h"
#include "generator/Plan.h"

#include <functional>
#include <optional>

namespace weft::differential {

/// OpenCL C. An expression is always a name, a call or in parentheses, perhaps with an index or components after it.
using Text = std::string;

struct Piece {
  Piece(Text Value) : Value(std::move(Value)) {}
  Piece(const char *Value) : Value(Value) {}
  Piece(int Number) : Value(std::to_string(Number)) {}
  Piece(Type T) : Value(T.name()) {}
  Text Value;
};

/// Puts the pieces in place of $0 to $9.
Text fill(std::string_view Pattern, std::initializer_list<Piece> Pieces);

/// Between which work-items of a group a value may differ. Only Uniform is a promise. Row is for values that many
/// neighbours share, so that they may be uniform in a vector and yet not in the group.
enum class Spread : uint8_t { Uniform, Row, Varying };

class Writer {
public:
  Writer(uint64_t Seed, Signals Allowed, int MostStatements)
      : Dice(Seed), Style(makePlan(Dice)), AllowedSignals(Allowed), MostStatements(MostStatements) {}
  GeneratedCase write();

private:
  struct Variable {
    Text Name;
    Type T;
    Spread Differs;
    bool IsCounter = false; ///< Small, not negative, and changed only by its loop.
    bool IsUnread = true;
  };
  struct Array {
    Text Name;
    Type T;
    int Length;
    Text Space; ///< Empty for a pointer without one, which from OpenCL C 2.0 on is generic.
    bool IsReadOnly = false;

    bool isPrivate() const { return Space.empty() || Space == "private"; }
  };
  /// An element for each work-item of the group, which all may read.
  struct Tile {
    Text Name;
    Type T;
    Text Fence;
  };
  /// Words through which work-items tell each other when they may touch the data.
  struct Channel {
    Text Words;
    Text Data;
    Text Fence;
  };
  struct Output {
    Text Name;
    Type T;
    int Slots;
    Text Layout; ///< The index of slot $0 of this work-item.
    bool IsPacked = false;
    bool IsPassedTwice = false;
  };
  struct Jump {
    Text Statement;
    Construct Kind;
    bool MayVary;
  };
  /// The one type of struct that functions pass around.
  struct StateLayout {
    Type Member;
    Array Elements, From, To;
    bool HoldsPointers;
    bool HoldsUnion;
  };
  struct Parameter {
    Text Declaration;
    std::function<Text()> Argument; ///< It may first declare what it passes.
  };
  struct Function {
    enum class Result : uint8_t { Nothing, Value, State };
    Text Name;
    Result Gives = Result::Nothing;
    Type Returned;
    std::vector<Parameter> Parameters;
    bool Synchronizes = false; ///< The whole group must call it together.
    int Statements = 0;        ///< With those of its callees.
    int Loops = 0;             ///< Within each other, with those of its callees.
    int Calls = 0;
  };
  /// Where the next statement goes, and what it may use.
  struct Scope {
    bool Convergent = true; ///< All the group's work-items that have not returned get here together.
    bool Complete = true;   ///< And none has returned.
    bool Reducible = true;
    bool InCycle = false;
    bool InConditional = false;
    int Depth = 0;
    int Loops = 0;
    std::vector<Jump> Jumps;
    std::vector<Array> Arrays;
    std::vector<Tile> Tiles;
    std::vector<Text> States;
  };
  /// Writes one statement, or returns false where it cannot.
  using Statement = bool (Writer::*)();

  // Writer.cpp
  void note(Construct C) { ++Counts[C.Index]; }
  Text fresh(const char *Stem) { return Stem + std::to_string(++Names); }
  void emit(std::string_view Pattern, std::initializer_list<Piece> Pieces = {});
  void chooseRepertoire();
  void statement();
  void statements(int Most);
  void scoped(const std::function<void()> &Body);
  void block(const std::function<void()> &Prepare = [] {});
  void observe(const Text &Value, Type T);
  Text declare(Type T, Spread S, const Text &Initial);
  bool declaration();
  bool assignment();

  // Frame.cpp
  void body();
  std::vector<std::pair<Text, Text>> coordinates();
  static Text integerParameters(const Text &Code, const Text &Definitions = "");
  Text frame();
  void noteLaunches();

  // Values.cpp
  Type anyType() { return Dice.pick(Style.Types); }
  Spread anySpread();
  Spread atMost(Spread S) { return Dice.chance(50) ? S : std::min(S, anySpread()); }
  Text literal(Type T);
  Text convert(Text Value, Type From, Type To);
  Text wrapping(Type T, const char *Operator, const Text &Left, const Text &Right);
  Text query(Spread S);
  Text edgeFloat(Type T);
  Text leaf(Type T, Spread S);
  Text division(Type T, Spread S, int Depth);
  Text integerOperation(Type T, Spread S, int Depth);
  Text floatOperation(Type T, Spread S, int Depth);
  Text value(Type T, Spread S, int Depth = 2);
  Text idTest(Spread S);
  Text condition(Spread S, int Depth = 1);

  // Indices.cpp
  Text small(Spread S);
  Text position(Spread S);
  Text nearlyAffine(Type T, Spread S);
  Text narrowIndex(bool MayBeLong);
  Text index(Spread S, bool MayBeLong = false);
  Text below(const Piece &Limit, Spread S);

  // Buffers.cpp
  void noteAccess(Type T);
  Text input(Type T);
  Text guardedLoad(Type T);
  Text load(Type T, Spread S);
  Text ownLayout(int Slots, bool MayBeLong);
  Output newOutput(Type T);
  Text ownPlace(const Output &To);
  Text ownLoad(const Output &From);
  void storeTo(const Output &To, const Text &Value);
  bool store();
  bool uniformStore();
  bool record();

  // Private.cpp
  Text element(const Array &Of);
  Array newPrivateArray(Type T, int Length);
  bool privateArray();
  bool privateStore();
  bool escape();

  // Control.cpp
  Spread controlSpread();
  void enterConditional(Spread S);
  void enterCycle(bool Varies);
  void setJump(const Jump &To);
  bool branch();
  bool loop();
  bool selection();
  bool jump();
  bool forwardGoto();
  bool irreducibleCycle();

  // Groups.cpp
  bool maySynchronize() const;
  void barrier(const Text &Fence = "CLK_LOCAL_MEM_FENCE");
  Tile newTile(Type T, bool MayBeGlobal = false);
  Tile filledTile(Type T);
  Text tileLoad(const Tile &From, Spread S);
  bool share();
  bool leaderRegion();
  bool treeReduction();
  bool tiledLoop();
  bool asynchronousCopy();

  // Collectives.cpp
  Text exactOperand(Type T);
  bool groupCollective();
  bool subGroupOperation();
  bool divergentSubGroupOperation();
  void atomicUpdate(Type T, const Text &Counters);
  bool globalAtomic();
  bool localAtomic();

  // Waiting.cpp
  Channel newChannel(bool IsLocal);
  bool usesVolatile() { return Dice.chance(30) && AllowedSignals != Signals::Atomic; }
  Text poll(const Text &Signal);
  void spinWhile(const Text &Test);
  void publish(const Channel &On, const Text &Place, const Text &Value);
  void addUnderLock(const Channel &Lock);
  bool lock();
  bool flags();
  void lookBack();

  // Idioms.cpp
  Text accumulate(Type T, const Text &Sum, const Text &Term);
  bool elementwise();
  bool gridStrideLoop();
  bool walk();
  bool stencil();
  bool tableLookup();
  bool dependentChain();

  // Slices.cpp
  std::pair<Text, Text> ownSlice(Type T);
  Text reduction(Type T, const Text &Sum, const Text &Term);
  bool sliceLoop();

  // Functions.cpp
  void functions();
  std::vector<Statement> repertoireOf(const Function &F);
  void function();
  Text departure();
  void defineFunction(Function &F, Text Code);

  // Calls.cpp
  Type storedType();
  Array newWindow(Type T, const Text &Space, bool IsReadOnly);
  Text pointerInto(const Array &Window, Spread S);
  Text privatePointer(const Array &Wanted);
  void defineState();
  void addState(const Text &Name);
  Text newState();
  void addValueParameter(Function &F);
  void addStateParameter(Function &F);
  void addTileParameter(Function &F);
  void addPointerParameter(Function &F);
  void addParameter(Function &F);
  bool mayCall(const Function &F) const;
  void callTo(Function &F);
  bool call();
  void missingCalls();

  Random Dice;
  Plan Style;
  Signals AllowedSignals;
  int MostStatements;
  ConstructCounts Counts{};
  std::vector<Statement> Repertoire;
  int Budget = 0; ///< Of statements.
  int Names = 0;
  Scope Here;
  std::vector<Variable> Variables;
  std::vector<Output> Outputs;
  std::vector<Function> Functions;
  Function *Current = nullptr; ///< The one being written, if that is not the kernel.
  int InlinedStatements = 0;   ///< By the kernel's calls.
  std::optional<StateLayout> Layout;
  Text Preamble;   ///< Before the kernel.
  Text Parameters; ///< A line for each, with its comma.
  Text Setup;      ///< At the top of the kernel, where all work-items are still present.
  Text Body;
};

} // namespace weft::differential
