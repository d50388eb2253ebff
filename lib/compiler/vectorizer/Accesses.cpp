// Emits groups of loads and stores in the form that the plan chose.
#include "Emit.h"
#include "weft/abi/Launch.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Parts.h"
#include "weft/compiler/vectorizer/AccessPlan.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

using Values = SmallVector<Value *, 4>;

constexpr unsigned WordBytes = 4;

unsigned lengthOf(Value *Vector) { return cast<FixedVectorType>(Vector->getType())->getNumElements(); }

class GroupEmitter {
public:
  GroupEmitter(Lanes &L, const AccessGroup &Group, Mask Active)
      : L(L), B(L.B), Group(Group), Active(Active), Wide(L.wide(Group.Element)), Alignment(Group.Bytes) {
    for (const AccessGroup::Member &Each : Group.Members) {
      Alignment = std::min(Alignment, getLoadStoreAlignment(Each.Access));
      Data.push_back(Group.IsStore ? B.CreateBitCast(L.vector(Each.Access->getOperand(0)), Wide) : nullptr);
    }
  }

  void emit() {
    if (Group.MayBeDense)
      emitDenseIfConsecutive();
    else
      emitPlannedForm();
    if (!Group.IsStore)
      for (auto [Member, Loaded] : zip_equal(Group.Members, Data))
        L.setFromLanes(Member.Access, B.CreateBitCast(Loaded, L.wide(Member.Access->getType())));
  }

  /// Lets inactive lanes store what is there already, which needs no mask.
  void fillInactiveLanes() {
    AccessGroup Loads = Group;
    Loads.IsStore = false;
    GroupEmitter Present(L, Loads, L.full());
    Present.emitPlannedForm();
    for (auto [Own, Old] : zip_equal(Data, Present.Data))
      Own = B.CreateSelect(Active.Bits, Own, B.CreateFreeze(Old));
    Active = L.full();
  }

  /// Loads into Wide, or stores it.
  void emitBundled(Value *&All) {
    const unsigned Count = Group.Members.size();
    if (Group.fillsStride())
      return accessForEachLane(firstPointer(L, Group.First), All,
                               SmallVector<Constant *>(Count * L.Width, B.getTrue()));
    if (const std::optional<Runs> Known = runsOf(0, Count))
      return accessRuns(*Known, All);
    Values Pieces;
    for (const auto [Lane, Pointer] : enumerate(pointers(Active)))
      if (Group.IsStore)
        B.CreateAlignedStore(B.CreateShuffleVector(All, createSequentialMask(Lane * Count, Count, 0)), Pointer,
                             Alignment);
      else
        Pieces.push_back(B.CreateAlignedLoad(FixedVectorType::get(Group.Element, Count), Pointer, Alignment));
    if (!Group.IsStore)
      All = concatenateVectors(B, Pieces);
  }

private:
  /// Of some members, lane after lane; nothing unless they are known, and few.
  std::optional<Runs> runsOf(unsigned First, unsigned Count) const {
    if (Group.Distances.empty() || !Active.isFull())
      return std::nullopt;
    SmallVector<int64_t, 32> Places;
    for (const int64_t Distance : Group.Distances)
      for (const AccessGroup::Member &Each : ArrayRef(Group.Members).slice(First, Count))
        Places.push_back(Distance + Each.Index * Group.Bytes);
    const Runs Found(Places, Group.Element);
    return 2 * Found.size() <= L.Width && (!Group.IsStore || !Found.hasRepeats()) ? std::optional(Found) : std::nullopt;
  }

  void accessRuns(const Runs &Known, Value *&Vector) {
    if (Group.IsStore)
      Known.store(B, laneZero(), Vector);
    else
      Vector = Known.load(B, laneZero());
  }

  Value *laneZero() { return lanePointers(L, Group.First, L.full(), Group.IsStore).front(); }

  SmallVector<Value *, 16> pointers(Mask Takers) {
    if (Group.Distances.empty() || !Takers.isFull())
      return lanePointers(L, Group.First, Takers, Group.IsStore);
    Value *First = laneZero();
    return map_to_vector<16>(Group.Distances,
                             [&](int64_t Distance) { return B.CreatePtrAdd(First, B.getInt64(Distance)); });
  }

  void emitPlannedForm() {
    // Stores to neighbours would have to keep their order, where one lane's meet another's.
    if (runsOf(0, 1) && (!Group.IsStore || Data.size() == 1)) {
      for (unsigned Member = 0; Member < Data.size(); ++Member)
        accessRuns(*runsOf(Member, 1), Data[Member]);
      return;
    }
    switch (Group.Is) {
    case AccessGroup::Form::Dense: return accessDense(firstPointer(L, Group.First), Data[0], Active.Bits);
    case AccessGroup::Form::Reversed: return emitReversed();
    case AccessGroup::Form::Interleaved:
      return emitInterleaved(firstPointer(L, Group.First), *Group.First.Stride / Group.Bytes);
    case AccessGroup::Form::Rows: return emitRows();
    case AccessGroup::Form::Gather: break;
    }
    Value *Pointers = pointerVector(L, Group.First);
    if (Group.IsStore)
      B.CreateMaskedScatter(Data[0], Pointers, Alignment, Active.Bits);
    else
      Data[0] = B.CreateMaskedGather(Wide, Pointers, Alignment, Active.Bits, Constant::getNullValue(Wide));
  }

  /// For a subscript, a short index or an address, whichever the group has.
  Value *pointerAt(Value *Position) {
    const Address &Place = Group.First;
    if (!Group.Subscript && !Place.IsShort)
      return B.CreateIntToPtr(Position, Place.Root->getType());
    Value *Base = Group.Subscript ? cast<GetElementPtrInst>(Place.Root)->getPointerOperand() : Place.Root;
    const int64_t Unit = Group.Subscript ? std::ssize(Group.Members) * Group.Bytes : Place.Unit;
    return B.CreatePtrAdd(
        L.scalar(Base),
        B.CreateAdd(B.CreateMul(B.CreateSExt(Position, B.getInt64Ty()), B.getInt64(Unit)), B.getInt64(Place.Offset)));
  }

  void emitDenseIfConsecutive() {
    const Address &Place = Group.First;
    const unsigned Factor = Group.Members.size();
    if (Factor * Group.Bytes % Place.Unit != 0)
      return emitPlannedForm();
    // Accesses that share a subscript then share the test.
    Value *Positions =
        B.CreateFreeze(Group.Subscript ? L.vector(Group.Subscript)
                       : Place.IsShort ? indexVector(L, Place)
                                       : B.CreatePtrToInt(pointerVector(L, Place), L.wide(B.getInt64Ty())));
    Value *First = B.CreateExtractElement(Positions, uint64_t{0});
    const int64_t Step = Group.Subscript ? 1 : Factor * Group.Bytes / Place.Unit;
    Value *Expected = B.CreateAdd(L.splat(First), L.steps(First->getType(), Step));
    Value *Agrees = B.CreateOr(B.CreateICmpEQ(Positions, Expected), B.CreateNot(Active.Bits));
    const auto Outcome = [&]() -> Value * {
      return Group.IsStore ? nullptr
                           : assemble(B, ArrayType::get(Wide, Factor), [&](unsigned Member) { return Data[Member]; });
    };
    Value *Loaded = L.ifElse(
        L.all(Agrees),
        [&] {
          Value *Start = pointerAt(First);
          if (Factor == 1)
            accessDense(Start, Data[0], Active.Bits);
          else
            emitInterleaved(Start, Factor);
          return Outcome();
        },
        [&] { return emitPlannedForm(), Outcome(); });
    for (unsigned Member = 0; Loaded && Member < Factor; ++Member)
      Data[Member] = partOf(B, Loaded, Member);
  }

  void emitReversed() {
    Value *Last = B.CreatePtrAdd(firstPointer(L, Group.First), B.getInt64(-Group.Bytes * (L.Width - 1)));
    Value *Reversed = Group.IsStore ? B.CreateVectorReverse(Data[0]) : nullptr;
    accessDense(Last, Reversed, B.CreateVectorReverse(Active.Bits));
    if (!Group.IsStore)
      Data[0] = B.CreateVectorReverse(Reversed);
  }

  void emitInterleaved(Value *Start, unsigned Factor) {
    const unsigned Length = Factor * L.Width;
    // A gap between two elements that are read is readable too.
    SmallVector<Constant *> Wanted;
    for (unsigned Index = 0; Index < Length; ++Index) {
      const bool IsMember = any_of(Group.Members, [&](const auto &Each) { return Each.Index == Index % Factor; });
      const bool IsBetween = Active.isFull() && Index <= Length - Factor + Group.Members.back().Index;
      Wanted.push_back(B.getInt1(IsMember || (!Group.IsStore && IsBetween)));
    }
    Value *All = nullptr;
    if (Group.IsStore) {
      Values Columns(Factor, Constant::getNullValue(Wide));
      for (auto [Member, Column] : zip_equal(Group.Members, Data))
        Columns[Member.Index] = Column;
      All = B.CreateShuffleVector(concatenateVectors(B, Columns), createInterleaveMask(L.Width, Factor));
    }
    accessForEachLane(Start, All, Wanted);
    if (!Group.IsStore)
      for (auto [Member, Column] : zip_equal(Group.Members, Data))
        Column = B.CreateShuffleVector(All, createStrideMask(Member.Index, Factor, L.Width));
  }

  /// Several elements for each lane, of which only those that are Wanted may be touched.
  void accessForEachLane(Value *Start, Value *&All, ArrayRef<Constant *> Wanted) {
    const unsigned Factor = Wanted.size() / L.Width;
    const SmallVector<int, 16> Owners = createReplicatedMask(Factor, L.Width);
    const auto MaskOf = [&](unsigned First, unsigned Count) {
      return B.CreateAnd(B.CreateShuffleVector(Active.Bits, ArrayRef(Owners).slice(First, Count)),
                         ConstantVector::get(Wanted.slice(First, Count)));
    };
    if (Active.isFull() || isPowerOf2_32(Factor) || !L.Work.Costs.HasMaskRegisters || Group.IsOwned)
      return accessDense(Start, All, MaskOf(0, Wanted.size()));
    // LLVM would put a mask of another length together bit by bit.
    Values Parts;
    for (unsigned First = 0; First < Wanted.size(); First += L.Width) {
      Parts.push_back(Group.IsStore ? B.CreateShuffleVector(All, createSequentialMask(First, L.Width, 0)) : nullptr);
      accessDense(B.CreatePtrAdd(Start, B.getInt64(First * Group.Bytes)), Parts.back(), MaskOf(First, L.Width));
    }
    if (!Group.IsStore)
      All = concatenateVectors(B, Parts);
  }

  /// Loads into Vector, or stores it. The mask gives its length.
  void accessDense(Value *Pointer, Value *&Vector, Value *Bits) {
    Type *Ty = FixedVectorType::get(Group.Element, lengthOf(Bits));
    const auto Plain = [&]() -> Value * {
      if (!Group.IsStore)
        return B.CreateAlignedLoad(Ty, Pointer, Alignment);
      storeWhole(Pointer, Vector);
      return nullptr;
    };
    const bool IsNative = 8 * Group.Bytes >= L.Work.Costs.NarrowestMaskedElementBits;
    const auto Masked = [&]() -> Value * {
      if (!IsNative)
        return accessEachActive(Pointer, Vector, Bits, Ty);
      if (!Group.IsStore)
        return B.CreateMaskedLoad(Ty, Pointer, Alignment, Bits, Constant::getNullValue(Ty));
      B.CreateMaskedStore(Vector, Pointer, Alignment, Bits);
      return nullptr;
    };
    const bool IgnoresMask = Group.IsOwned && !Active.MayBeEmpty;
    const bool MaskIsCheap = IsNative && (!Group.IsStore || L.Work.Costs.FastMaskedStore);
    Value *Loaded = nullptr;
    if (Mask{Bits}.isFull() || (IgnoresMask && !Group.IsStore))
      Loaded = Plain();
    else if (IgnoresMask && !L.Work.Costs.HasMaskRegisters)
      // Freezing keeps bytes that were never written from spoiling the blend.
      B.CreateAlignedStore(B.CreateSelect(Bits, Vector, B.CreateFreeze(B.CreateAlignedLoad(Ty, Pointer, Alignment))),
                           Pointer, Alignment);
    else if (MaskIsCheap)
      Loaded = Masked();
    else if (!Group.IsStore && Active.isFull())
      Loaded = loadUpToLastMember(Pointer, lengthOf(Bits));
    else if (!Group.IsStore && !Active.MayBeEmpty)
      Loaded = B.CreateFreeze(L.ifElse(liesInOnePage(Pointer, lengthOf(Bits) * Group.Bytes), Plain, Masked));
    else
      Loaded = L.ifElse(L.all(Bits), Plain, Masked);
    if (!Group.IsStore)
      Vector = Loaded;
  }

  /// If so, and one lane may read its part, then all of it can be read.
  Value *liesInOnePage(Value *Pointer, uint64_t Bytes) {
    constexpr uint64_t SmallestPage = 4096;
    Value *InPage = B.CreateAnd(B.CreatePtrToInt(Pointer, B.getInt64Ty()), SmallestPage - 1);
    return B.CreateICmpULE(InPage, B.getInt64(SmallestPage - Bytes));
  }

  Value *loadUpToLastMember(Value *Pointer, unsigned Length) {
    const unsigned Gap = Length / L.Width - 1 - Group.Members.back().Index;
    Value *Short = B.CreateAlignedLoad(FixedVectorType::get(Group.Element, Length - Gap), Pointer, Alignment);
    return B.CreateShuffleVector(Short, createSequentialMask(0, Length - Gap, Gap));
  }

  Value *accessEachActive(Value *Pointer, Value *Vector, Value *Bits, Type *Ty) {
    return L.forEachActive(Bits, Group.IsStore ? nullptr : Ty, [&](Value *Index) -> Value * {
      Value *Element = B.CreateGEP(Group.Element, Pointer, Index);
      if (!Group.IsStore)
        return B.CreateAlignedLoad(Group.Element, Element, Alignment);
      return B.CreateAlignedStore(B.CreateExtractElement(Vector, Index), Element, Alignment);
    });
  }

  /// A streaming store pays only where it fills whole cache lines, and it needs their alignment.
  void storeWhole(Value *Pointer, Value *Vector) {
    const auto Cached = [&]() -> Value * {
      B.CreateAlignedStore(Vector, Pointer, Alignment);
      return nullptr;
    };
    if (!Group.Streams || lengthOf(Vector) * Group.Bytes % CacheLine != 0) {
      Cached();
      return;
    }
    Value *IsAligned = B.CreateIsNull(B.CreateAnd(B.CreatePtrToInt(Pointer, B.getInt64Ty()), CacheLine - 1));
    L.ifElse(
        IsAligned,
        [&]() -> Value * {
          // Volatile, or LLVM would merge the two arms.
          B.CreateAlignedStore(Vector, Pointer, Align(CacheLine), /*isVolatile=*/true)
              ->setMetadata(LLVMContext::MD_nontemporal,
                            MDNode::get(B.getContext(), ConstantAsMetadata::get(B.getInt32(1))));
          return nullptr;
        },
        Cached);
  }

  /// Narrow neighbours travel as one integer, and wider ones as a short vector.
  bool isPacked() const { return Group.Bytes < WordBytes; }

  /// How many elements from this member on are moved as one piece for each lane.
  unsigned pieceLength(size_t Start) const {
    const unsigned Longest = isPacked() ? WordBytes / Group.Bytes : std::min<unsigned>(16 / Group.Bytes, L.Width);
    for (unsigned Length = Longest; Length > 1; Length /= 2) {
      const int64_t End = Group.Members[Start].Index + Length;
      const unsigned Used =
          count_if(drop_begin(Group.Members, Start), [&](const auto &Each) { return Each.Index < End; });
      // An aligned piece lies in one page, so it is readable to its end.
      const bool IsReadable = End <= Group.Members.back().Index + 1 ||
                              getLoadStoreAlignment(Group.Members[Start].Access) >= Length * Group.Bytes;
      if (Used == Length ||
          (!Group.IsStore && 2 * Used > Length && IsReadable && End * Group.Bytes <= int64_t(abi::AllocationMargin)))
        return Length;
    }
    return 1;
  }

  void emitRows() {
    const std::optional<int64_t> Stride = Group.First.Stride;
    const bool IgnoresMask = !Group.IsStore && Group.IsOwned && Stride &&
                             std::abs(*Stride) * L.Width + abi::AllocationMargin <= abi::ScratchMargin;
    const SmallVector<Value *, 16> Rows = pointers(IgnoresMask ? L.full() : Active);
    for (size_t Start = 0; Start < Group.Members.size();) {
      const unsigned Length = pieceLength(Start);
      const int64_t First = Group.Members[Start].Index;
      size_t End = Start;
      while (End < Group.Members.size() && Group.Members[End].Index < First + Length)
        ++End;
      const auto PieceOf = [&](unsigned Lane) { return B.CreatePtrAdd(Rows[Lane], B.getInt64(First * Group.Bytes)); };
      if (Group.IsStore) {
        storePieces(Values(ArrayRef(Data).slice(Start, Length)), PieceOf);
      } else {
        const Values Columns = loadPieces(Length, PieceOf);
        for (size_t Member = Start; Member < End; ++Member)
          Data[Member] = Columns[Group.Members[Member].Index - First];
      }
      Start = End;
    }
  }

  Values loadPieces(unsigned Length, function_ref<Value *(unsigned)> PieceOf) {
    if (Length == 1)
      return {L.forEachLane(Wide, [&](Value *Lane) {
        return B.CreateAlignedLoad(Group.Element, PieceOf(cast<ConstantInt>(Lane)->getZExtValue()), Alignment);
      })};
    if (isPacked())
      return loadWords(Length, PieceOf);
    Values Rows;
    for (unsigned Row = 0; Row < Length; ++Row) {
      Values Pieces;
      for (unsigned Lane = Row; Lane < L.Width; Lane += Length)
        Pieces.push_back(B.CreateAlignedLoad(FixedVectorType::get(Group.Element, Length), PieceOf(Lane), Alignment));
      Rows.push_back(Pieces.size() == 1 ? Pieces.front() : concatenateVectors(B, Pieces));
    }
    transposeBlocks(B, Rows);
    return Rows;
  }

  Values loadWords(unsigned Length, function_ref<Value *(unsigned)> PieceOf) {
    const unsigned Bits = 8 * Group.Bytes;
    Type *Word = B.getIntNTy(Length * Bits);
    // A byte that nobody has written must not spoil its neighbours.
    Value *Words = L.forEachLane(L.wide(Word), [&](Value *Lane) {
      Value *Pointer = PieceOf(cast<ConstantInt>(Lane)->getZExtValue());
      return B.CreateBitCast(
          B.CreateFreeze(B.CreateAlignedLoad(FixedVectorType::get(Group.Element, Length), Pointer, Alignment)), Word);
    });
    Values Columns;
    for (unsigned Index = 0; Index < Length; ++Index)
      Columns.push_back(
          B.CreateBitCast(B.CreateTrunc(B.CreateLShr(Words, Index * Bits), L.wide(B.getIntNTy(Bits))), Wide));
    return Columns;
  }

  void storeWords(const Values &Columns, function_ref<Value *(unsigned)> PieceOf) {
    const unsigned Bits = 8 * Group.Bytes;
    Value *Words = Constant::getNullValue(L.wide(B.getIntNTy(Columns.size() * Bits)));
    for (const auto [Index, Column] : enumerate(Columns)) {
      Value *Part = B.CreateBitCast(B.CreateFreeze(Column), L.wide(B.getIntNTy(Bits)));
      Words = B.CreateOr(B.CreateShl(B.CreateZExt(Part, Words->getType()), Index * Bits), Words);
    }
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      B.CreateAlignedStore(B.CreateExtractElement(Words, Lane), PieceOf(Lane), Alignment);
  }

  void storePieces(Values Rows, function_ref<Value *(unsigned)> PieceOf) {
    const unsigned Length = Rows.size();
    if (isPacked() && Length > 1)
      return storeWords(Rows, PieceOf);
    transposeBlocks(B, Rows);
    Values Pieces;
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      Pieces.push_back(Length == 1 ? B.CreateExtractElement(Rows[0], Lane)
                                   : B.CreateShuffleVector(Rows[Lane % Length],
                                                           createSequentialMask(Lane / Length * Length, Length, 0)));
    if (Group.Streams && Active.isFull() && Length == Group.Members.size() && Length > 1)
      return storeWhole(PieceOf(0), concatenateVectors(B, Pieces));
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      B.CreateAlignedStore(Pieces[Lane], PieceOf(Lane), Alignment);
  }

  Lanes &L;
  IRBuilder<> &B;
  const AccessGroup &Group;
  Mask Active;
  Type *Wide;
  Align Alignment;
  Values Data; ///< For each member.
};

} // namespace

void emitAccessGroup(Lanes &L, const Bundles &Known, const AccessGroup &Group, Mask Active) {
  GroupEmitter Emitter(L, Group, Active);
  const Bundle *Own = Bundles::maySpan(Group) ? Known.exactly(Group.values()) : nullptr;
  if (!Active.isFull() && L.Unmasked.contains(Group.LoadedIn)) {
    Emitter.fillInactiveLanes();
    return Emitter.emit();
  }
  if (!Own || !Group.IsStore)
    Emitter.emit();
  if (Own)
    Emitter.emitBundled(L.Bundled[Own]);
}

} // namespace weft::compiler
