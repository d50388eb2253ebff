// All that a launch can address.
#pragma once

#include "Contests.h"
#include "Object.h"

#include <map>

namespace weft::compare::bounds {

/// Of a store to global memory.
struct Witness {
  uint32_t Line = 0;
  uint64_t Group = 0; ///< Its linear id.
  Trail Blame;
};

class Memory {
public:
  struct Setup {
    Contests *AnyOrder = nullptr; ///< Null where work-items may be taken to run in the order of their ids.
    bool HasRaces = false;        ///< A plain store to a contested place is then undefined.
    bool Traces = false;
    uint32_t GroupSize = 1;
    uint32_t PrivateCopies = 1; ///< One serves all work-items if none waits for another.
  };

  /// Who accesses. An uncertain path may not be taken, so what it stores only joins what is there.
  struct Actor {
    uint32_t Item = 0; ///< The linear local id.
    bool IsCertain = true;
    bool Widens = false; ///< A place that a store changes may then hold anything, so that loops settle.
  };

  Memory(const Arithmetic &Compute, const Setup &Chosen) : Compute(Compute), Chosen(Chosen) {}

  /// Returns the index of the new object. Shared memory also answers to the vendor's address.
  size_t add(Space Lives, uint64_t Size, uint64_t SharedAddress = 0);
  Object &object(size_t Index) { return Blocks[Index].Values; }
  const Object &object(size_t Index) const { return Blocks[Index].Values; }

  void startGroup(uint64_t LinearId);
  void startItem(uint32_t Item);
  void passBarrier(bool FencesGlobal);

  Value load(const Actor &By, const Step &Access, const Value &Address);
  /// For a Store, or an Atomic. Returns what was there.
  Value update(const Actor &By, const Step &Access, const Value &Address, const Value &Operand,
               const Value &Expected = {});
  void copy(const Actor &By, Step Access, const Value &To, const Value &From, const Value &Count);
  Value spaceOf(const Value &Address);

  /// Rises whenever an uncertain path changes something.
  uint64_t changes() const { return Changes; }
  bool foundNewContests() const { return FoundNewContests; }

  void watch(size_t Index, uint64_t Offset) { Watched[addressOfObject(Index) + Offset]; }
  const std::optional<Witness> &witnessOf(size_t Index, uint64_t Offset) const {
    return Watched.at(addressOfObject(Index) + Offset);
  }

  /// The last that stored to these four bytes of global memory, if any did.
  std::optional<uint64_t> groupAt(size_t Index, uint64_t Offset) const;

private:
  /// The turns of the last work-items that wrote and read a byte.
  struct Turns {
    uint32_t Writer, Reader;
  };

  struct Block {
    Space Lives;
    uint64_t Size;
    Object Values;
    Sparse<uint32_t> Groups;
    Sparse<Turns> Visits;
  };

  /// Each work-item has a turn between each two barriers.
  struct Clock {
    uint32_t GroupStart = 1, Start = 1, Barriers = 0;
  };

  /// The offsets in one block at which an access may start. Those that would leave it are left out.
  struct Reach {
    Block *In = nullptr;
    uint64_t First = 0, Last = 0, Stride = 1;
    uint64_t Base = 0; ///< Of the work-item's own copy.

    uint64_t count() const { return (Last - First) / Stride + 1; }
  };

  Reach reachOf(const Actor &By, const Value &Address, unsigned Bytes);
  Contest *contestAt(const Actor &By, Block &In, uint64_t Offset, const Step &Access);
  Value updateAt(const Actor &By, Block &In, uint64_t Offset, const Step &Access, const Value &Operand,
                 const Value &Expected, Causes Doubt);
  void lose(const Reach &Places, unsigned Bytes, Causes Why);
  uint64_t addressOf(const Block &In, uint64_t Offset) const { return addressOfObject(&In - Blocks.data()) + Offset; }

  const Arithmetic &Compute;
  Setup Chosen;
  std::vector<Block> Blocks;
  std::map<uint64_t, size_t, std::greater<>> Shared;
  std::map<uint64_t, std::optional<Witness>> Watched;
  Clock OfGlobal, OfLocal;
  uint64_t Group = 0, Changes = 0;
  bool FoundNewContests = false;
};

} // namespace weft::compare::bounds
