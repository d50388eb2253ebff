#include "Emit.h"

#include "weft/compiler/ir/Parts.h"
#include "weft/compiler/vectorizer/Bundles.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Makes what was computed from Old, before the bundle was complete, use New. Where that cannot move behind New, both
/// forms stay.
void takeOver(Value *Old, Value *New) {
  constexpr size_t MostMoved = 64;
  auto *Former = dyn_cast<Instruction>(Old), *Place = dyn_cast<Instruction>(New);
  if (!Former || !Place || Former->getParent() != Place->getParent())
    return;
  SmallSetVector<Instruction *, 16> Moved;
  Moved.insert(Former);
  for (size_t Index = 0; Index < Moved.size(); ++Index)
    for (User *U : Moved[Index]->users()) {
      auto *I = cast<Instruction>(U);
      if (I == Place || I->getParent() != Place->getParent() || I->mayReadOrWriteMemory() || Moved.size() == MostMoved)
        return;
      Moved.insert(I);
    }
  SmallVector<Instruction *> InOrder(drop_begin(Moved));
  sort(InOrder, [](Instruction *A, Instruction *B) { return A->comesBefore(B); });
  for (Instruction *I : InOrder)
    I->moveBefore(*Place->getParent(), Place->getParent()->end());
  Former->replaceAllUsesWith(New);
}

/// LLVM does not find a transposition in the shuffles that say what it does.
bool isSquare(const Lanes &L, ArrayRef<Value *> Members) {
  return Members.size() % 4 == 0 && L.Width >= 4 && Members[0]->getType()->getScalarSizeInBits() == 32 &&
         !L.Work.Costs.HasMaskRegisters;
}

/// Each four columns make a square.
void transposeSquares(IRBuilder<> &B, MutableArrayRef<Value *> Columns) {
  for (size_t First = 0; First < Columns.size(); First += 4) {
    SmallVector<Value *, 4> Square(Columns.slice(First, 4));
    transposeBlocks(B, Square);
    copy(Square, Columns.begin() + First);
  }
}

} // namespace

void transposeBlocks(IRBuilder<> &B, SmallVector<Value *, 4> &Rows) {
  const unsigned Count = Rows.size(), Length = partCount(Rows.front()->getType());
  for (unsigned Round = 1; Round < Count; Round *= 2) {
    SmallVector<Value *, 4> Zipped;
    for (unsigned Row = 0; Row < Count; ++Row) {
      SmallVector<int> Order;
      for (unsigned Index = 0; Index < Length; ++Index)
        Order.push_back(Index % 2 * Length + Index / Count * Count + Row % 2 * (Count / 2) + Index % Count / 2);
      Zipped.push_back(B.CreateShuffleVector(Rows[Row / 2], Rows[Row / 2 + Count / 2], Order));
    }
    Rows = Zipped;
  }
}

Value *bundled(Lanes &L, const Bundles &Known, ArrayRef<Value *> Values) {
  IRBuilder<> &B = L.B;
  const unsigned Count = Values.size();
  const auto Arrange = [&](Value *From, function_ref<unsigned(unsigned Lane, unsigned Member)> PlaceOf) {
    SmallVector<int, 32> Order;
    for (unsigned Index = 0; Index < L.Width * Count; ++Index)
      Order.push_back(static_cast<int>(PlaceOf(Index / Count, Index % Count)));
    return B.CreateShuffleVector(From, Order);
  };
  if (const Bundle *Source = Known.sourceOf(Values))
    return Arrange(L.Bundled[Source], [&](unsigned Lane, unsigned Member) {
      return Lane * Count + (find(Source->Members, Values[Member]) - Source->Members.begin());
    });
  if (all_of(Values, [&](Value *V) { return L.Shapes(V).isUniform(); })) {
    if (all_equal(Values))
      return B.CreateVectorSplat(L.Width * Count, L.scalar(Values[0]));
    Value *Once = assemble(B, FixedVectorType::get(Values[0]->getType(), Count),
                           [&](unsigned Member) { return L.scalar(Values[Member]); });
    return Arrange(Once, [](unsigned, unsigned Member) { return Member; });
  }
  if (all_equal(Values))
    return Arrange(L.vector(Values[0]), [](unsigned Lane, unsigned) { return Lane; });
  auto Columns = map_to_vector<4>(Values, [&](Value *V) { return L.vector(V); });
  if (!isSquare(L, Values))
    return Arrange(concatenateVectors(B, Columns),
                   [&](unsigned Lane, unsigned Member) { return Member * L.Width + Lane; });
  transposeSquares(B, Columns);
  return Arrange(concatenateVectors(B, Columns), [&](unsigned Lane, unsigned Member) {
    return (Member / 4 * 4 + Lane % 4) * L.Width + Lane / 4 * 4 + Member % 4;
  });
}

void setBundled(Lanes &L, const Bundle &Own, Value *Wide) {
  L.Bundled[&Own] = Wide;
  const unsigned Count = Own.Members.size();
  const bool Transposes = isSquare(L, Own.Members);
  SmallVector<Value *, 4> Columns;
  for (unsigned Member = 0; Member < Count; ++Member) {
    // Row N of a square holds four members of the lanes N, N + 4 and so on.
    const auto InSquare = [&](unsigned Index) {
      return int((Index / 4 * 4 + Member % 4) * Count + Member / 4 * 4 + Index % 4);
    };
    Columns.push_back(L.B.CreateShuffleVector(Wide, Transposes ? map_to_vector<16>(seq(L.Width), InSquare)
                                                               : createStrideMask(Member, Count, L.Width)));
  }
  if (Transposes)
    transposeSquares(L.B, Columns);
  for (const auto [Member, Alone] : zip_equal(Own.Members, Columns)) {
    takeOver(L.vector(Member), Alone);
    L.setVector(Member, Alone);
  }
}

void emitBundle(Lanes &L, const Bundles &Known, const Bundle &Own) {
  const auto Input = [&](const Use &U) { return bundled(L, Known, Own.operands(U.getOperandNo())); };
  Type *Wide = FixedVectorType::get(Own.Last->getType(), L.Width * Own.Members.size());
  if (const auto *Call = dyn_cast<IntrinsicInst>(Own.Last)) {
    const auto Arguments = map_to_vector(Call->args(), [&](const Use &U) {
      return isVectorIntrinsicWithScalarOpAtArg(Call->getIntrinsicID(), U.getOperandNo(), nullptr) ? U.get() : Input(U);
    });
    return setBundled(L, Own, L.B.CreateIntrinsic(Wide, Call->getIntrinsicID(), Arguments));
  }
  Instruction *Clone = Own.Last->clone();
  for (Use &U : Clone->operands())
    U = Input(U);
  for (const Value *Member : Own.Members)
    Clone->andIRFlags(Member);
  Clone->mutateType(Wide);
  setBundled(L, Own, L.B.Insert(Clone));
}

} // namespace weft::compiler
