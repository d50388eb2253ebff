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

} // namespace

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
  return Arrange(concatenateVectors(B, map_to_vector(Values, [&](Value *V) { return L.vector(V); })),
                 [&](unsigned Lane, unsigned Member) { return Member * L.Width + Lane; });
}

void setBundled(Lanes &L, const Bundle &Own, Value *Wide) {
  L.Bundled[&Own] = Wide;
  for (const auto [Index, Member] : enumerate(Own.Members)) {
    Value *Alone = L.B.CreateShuffleVector(Wide, createStrideMask(Index, Own.Members.size(), L.Width));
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
