#include "Memory.h"

#include "weft/abi/Semantics.h"

#include <utility>

namespace weft::compare::bounds {
namespace {

/// An access that may touch more places than this is taken to touch all between them.
constexpr uint64_t MostPlaces = 64;

} // namespace

size_t Memory::add(Space Lives, uint64_t Size, uint64_t SharedAddress) {
  Block &Made = Blocks.emplace_back(
      Block{Lives, Size, Object(Lives == Space::Private ? Size * Chosen.PrivateCopies : Size, Chosen.Traces)});
  if (Lives == Space::Global)
    Made.Groups = Sparse<uint32_t>(Size / 4);
  if (Chosen.AnyOrder && (Lives == Space::Global || Lives == Space::Local))
    Made.Visits = Sparse<Turns>(Size);
  if (SharedAddress != 0)
    Shared[SharedAddress] = Blocks.size() - 1;
  return Blocks.size() - 1;
}

void Memory::startGroup(uint64_t LinearId) {
  Group = LinearId;
  for (Clock *Each : {&OfGlobal, &OfLocal})
    *Each = {Each->Start + Chosen.GroupSize, Each->Start + Chosen.GroupSize};
  for (Block &Each : Blocks)
    if (Each.Lives == Space::Local)
      Each.Values.forget(0, Each.Size, Undefined);
}

void Memory::startItem(uint32_t Item) {
  const uint64_t Copy = Item % Chosen.PrivateCopies;
  for (Block &Each : Blocks)
    if (Each.Lives == Space::Private)
      Each.Values.forget(Copy * Each.Size, (Copy + 1) * Each.Size, Undefined);
}

void Memory::passBarrier(bool FencesGlobal) {
  OfLocal.Start += Chosen.GroupSize;
  ++OfLocal.Barriers;
  OfGlobal.Start += FencesGlobal ? Chosen.GroupSize : 0;
}

Memory::Reach Memory::reachOf(const Actor &By, const Value &Address, unsigned Bytes) {
  const uint64_t Span = Address.High - Address.Low, Middle = Address.Low + Span / 2;
  uint64_t Index = (Middle - FirstObject) >> ObjectBits, Start = addressOfObject(Index);
  if (const auto Found = Middle < FirstObject ? Shared.lower_bound(Middle) : Shared.end(); Found != Shared.end())
    std::tie(Start, Index) = *Found;
  if (Index >= Blocks.size() || Span >> ObjectBits != 0 || Address.IsFloat)
    return {};
  Block &In = Blocks[Index];
  const int64_t Stride = Span == 0 ? 1 : int64_t{1} << Address.Zeros;
  auto First = static_cast<int64_t>(Address.Low - Start);
  const int64_t Last = std::min<int64_t>(First + Span, In.Size - Bytes);
  if (First < 0)
    First &= Stride - 1;
  if (First > Last)
    return {};
  return {&In, static_cast<uint64_t>(First), static_cast<uint64_t>(Last), static_cast<uint64_t>(Stride),
          In.Lives == Space::Private ? By.Item % Chosen.PrivateCopies * In.Size : 0};
}

Contest *Memory::contestAt(const Actor &By, Block &In, uint64_t Offset, const Step &Access) {
  if (!In.Visits)
    return nullptr;
  const bool IsLocal = In.Lives == Space::Local, Writes = Access.Code != Op::Load;
  const Clock &Time = IsLocal ? OfLocal : OfGlobal;
  const uint32_t Now = Time.Start + By.Item;
  const auto IsUnordered = [&](uint32_t Turn) {
    return Turn != 0 && Turn != Now && (Turn >= Time.Start || (!IsLocal && Turn < Time.GroupStart));
  };
  const uint64_t Key = addressOf(In, Offset) + (IsLocal ? abi::scramble(abi::scramble(Group) + Time.Barriers + 1) : 0);
  for (unsigned Byte = 0; Byte < Access.Width / 8U; ++Byte) {
    Turns &Last = In.Visits[Offset + Byte];
    if (IsUnordered(Last.Writer) || (Writes && IsUnordered(Last.Reader)))
      FoundNewContests |= Chosen.AnyOrder->try_emplace(Key).second;
    if (uint32_t &Turn = Writes ? Last.Writer : Last.Reader; !IsUnordered(Turn))
      Turn = Now;
  }
  const auto Found = Chosen.AnyOrder->find(Key);
  if (Found == Chosen.AnyOrder->end())
    return nullptr;
  Found->second.enter(In.Values.load(Offset, Access.Width / 8), Access.Width, Access.has(IsFloat));
  return &Found->second;
}

Value Memory::load(const Actor &By, const Step &Access, const Value &Address) {
  const Reach Places = reachOf(By, Address, Access.Width / 8);
  if (!Places.In || (Places.First != Places.Last && Places.count() > MostPlaces))
    return anything(Access.Width, Address.Why | (Address.isExact() ? Undefined : Forked));
  const auto At = [&](uint64_t Offset) {
    const Contest *Contested = contestAt(By, *Places.In, Offset, Access);
    return Contested ? Contested->found() : Places.In->Values.load(Places.Base + Offset, Access.Width / 8);
  };
  Value Found = At(Places.First);
  for (uint64_t Offset = Places.First + Places.Stride; Offset <= Places.Last; Offset += Places.Stride)
    Found = join(Found, At(Offset), Access.Width, Access.has(IsFloat), Address.Why | Forked);
  return Found;
}

Value Memory::updateAt(const Actor &By, Block &In, uint64_t Offset, const Step &Access, const Value &Operand,
                       const Value &Expected, Causes Doubt) {
  const unsigned Width = Access.Width, Bytes = Width / 8;
  const bool IsAtomic = Access.Code == Op::Atomic, AsFloats = Access.has(IsFloat);
  Step Operation{IsAtomic ? static_cast<Op>(Access.Extra) : Op::Copy, Access.Width, Access.Width, Access.Flags};
  Contest *Contested = contestAt(By, In, Offset, Access);
  const Value Held = IsAtomic || Contested || Doubt != 0 ? In.Values.load(Offset, Bytes) : Value();
  const Value Found = Contested ? Contested->found() : Held;
  if (Operation.Code == Op::Select) {
    const Value Matches =
        computeIntegers({.Code = Op::Compare, .Width = 1, .From = Access.Width, .Extra = IsEqual}, Found, Expected);
    if (Matches.High == 0)
      return Found;
    Doubt |= Matches.isExact() ? 0 : Matches.Why | Forked;
    Operation.Code = Op::Copy;
  }

  Value Next = Operand;
  if (Contested) {
    Next = Contested->update(Compute, Operation, Held,
                             !IsAtomic && Chosen.HasRaces ? anything(Width, Undefined) : Operand, Doubt == 0);
  } else {
    Next = Operation.Code == Op::Copy ? Operand : Compute.compute(Operation, Held, Operand, {});
    Next = Doubt == 0 ? Next : join(Held, Next, Width, AsFloats, Doubt);
  }
  if (Doubt != 0 && !contains(Held, Next, Width)) {
    ++Changes;
    if (By.Widens)
      Next = anything(Width, Next.Why | Doubt);
    if (By.Widens && Contested)
      Contested->update(Compute, {Op::Copy}, Held, Next, false);
  }
  In.Values.store(Offset, Bytes, Next);
  if (In.Groups) {
    for (uint64_t Word = Offset / 4; Word <= (Offset + Bytes - 1) / 4; ++Word)
      In.Groups[Word] = Group + 1;
    for (auto Each = Watched.lower_bound(addressOf(In, Offset));
         Each != Watched.end() && Each->first < addressOf(In, Offset + Bytes); ++Each)
      Each->second = Witness{Access.Line, Group, Next.Blame};
  }
  return Found;
}

void Memory::lose(const Reach &Places, unsigned Bytes, Causes Why) {
  Object &Values = Places.In->Values;
  if (Places.In->Lives == Space::Global) {
    Changes += Values.lose(Places.First, Places.Last + Bytes, Why) ? 1 : 0;
    return;
  }
  for (uint64_t Offset = Places.Base + Places.First; Offset < Places.Base + Places.Last + Bytes; ++Offset)
    if (!contains(Values.load(Offset, 1), anything(8, 0), 8)) {
      ++Changes;
      return Values.forget(Places.Base + Places.First, Places.Base + Places.Last + Bytes, Why);
    }
}

Value Memory::update(const Actor &By, const Step &Access, const Value &Address, const Value &Operand,
                     const Value &Expected) {
  const unsigned Bytes = Access.Width / 8;
  const Reach Places = reachOf(By, Address, Bytes);
  const Causes Doubt = By.IsCertain && Address.isExact() ? 0 : Address.Why | Forked;
  if (!Places.In && (Address.High - Address.Low) >> ObjectBits != 0)
    for (Block &Each : Blocks)
      if (Each.Lives == Space::Global)
        lose({&Each, 0, Each.Size}, 0, Doubt);
  if (!Places.In || Places.In->Lives == Space::Constant)
    return anything(Access.Width, Doubt | Undefined);
  if (Places.First != Places.Last && Places.count() > MostPlaces) {
    lose(Places, Bytes, Doubt | Operand.Why);
    return anything(Access.Width, Doubt);
  }
  Value Found = updateAt(By, *Places.In, Places.Base + Places.First, Access, Operand, Expected, Doubt);
  for (uint64_t Offset = Places.First + Places.Stride; Offset <= Places.Last; Offset += Places.Stride)
    Found = join(Found, updateAt(By, *Places.In, Places.Base + Offset, Access, Operand, Expected, Doubt), Access.Width,
                 Access.has(IsFloat), Doubt);
  return Found;
}

void Memory::copy(const Actor &By, Step Access, const Value &To, const Value &From, const Value &Count) {
  const bool Fills = Access.Code == Op::FillBytes;
  const auto Past = [](Value Address, uint64_t Bytes) {
    Address.Low += Bytes;
    Address.High += Bytes;
    return Address;
  };
  Access.Code = Op::Store;
  if (!Count.isExact() || Count.Low >> (ObjectBits - 4) != 0) {
    update(By, Access,
           computeIntegers({.Code = Op::Advance, .Width = 64, .From = 64, .Extra = 1}, To,
                           anything(ObjectBits - 4, Count.Why)),
           anything(8, Forked));
    return;
  }
  // Uncertain values move whole. The two ranges may overlap.
  std::vector<std::pair<uint8_t, Value>> Pieces;
  for (uint64_t Done = 0; Done < Count.Low; Done += Pieces.back().first) {
    const Reach Source = Fills ? Reach() : reachOf(By, Past(From, Done), 1);
    const unsigned Whole = Source.In ? Source.In->Values.sizeAt(Source.Base + Source.First) : 1;
    const uint8_t Bytes = Whole != 0 && Whole <= Count.Low - Done    ? Whole
                          : !From.isExact() && Count.Low - Done >= 4 ? 4
                                                                     : 1;
    Pieces.emplace_back(Bytes, Fills ? From : load(By, {Op::Load, static_cast<uint8_t>(8 * Bytes)}, Past(From, Done)));
  }
  uint64_t Done = 0;
  for (const auto &[Bytes, Piece] : Pieces) {
    Access.Width = 8 * Bytes;
    update(By, Access, Past(To, std::exchange(Done, Done + Bytes)), Piece);
  }
}

Value Memory::spaceOf(const Value &Address) {
  const Block *In = reachOf({}, Address, 0).In;
  if (!In)
    return Address.isExact() ? exactly(static_cast<uint64_t>(Space::Global)) : integers(0, 3, 0, 32, Address.Why);
  return exactly(static_cast<uint64_t>(In->Lives == Space::Constant ? Space::Global : In->Lives));
}

std::optional<uint64_t> Memory::groupAt(size_t Index, uint64_t Offset) const {
  const uint32_t Stored = Blocks[Index].Groups[Offset / 4];
  return Stored == 0 ? std::nullopt : std::optional<uint64_t>(Stored - 1);
}

} // namespace weft::compare::bounds
