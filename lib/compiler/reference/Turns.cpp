#include "weft/compiler/reference/Turns.h"

#include "Collectives.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Something by which work-items can learn of each other without a barrier, and without a data race.
struct Effect {
  Instruction *By;
  const Value *Object = nullptr; ///< Null for a call into the runtime, such as printf.
  std::optional<int64_t> Offset; ///< In the object, if it is the same for all work-items.
  int64_t Bytes = 0;

  explicit Effect(Instruction &I) : By(&I) {
    if (isa<CallInst>(I))
      return;
    const Value *Pointer = I.getOperand(isa<StoreInst>(I) ? 1 : 0);
    Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
    int64_t Constant = 0;
    if (GetPointerBaseWithConstantOffset(Pointer, Constant, I.getDataLayout()) == Object && isNamed())
      Offset = Constant;
    Bytes = I.getDataLayout().getTypeStoreSize(isa<LoadInst, StoreInst>(I) ? getLoadStoreType(&I)
                                                                           : I.getOperand(1)->getType());
  }

  bool isNamed() const { return isa_and_nonnull<Argument, GlobalVariable>(Object); }
  unsigned space() const { return Object ? Object->getType()->getPointerAddressSpace() : GlobalSpace; }
};

SmallVector<Effect> findEffects(Function &Kernel) {
  SmallVector<Effect> Effects;
  SmallPtrSet<const Value *, 4> Updated;
  for (Instruction &I : instructions(Kernel)) {
    const bool CallsRuntime = isa<CallInst>(I) && !isa<IntrinsicInst>(I) && !asCollective(I) && I.mayWriteToMemory();
    if (!CallsRuntime && (isa<CallInst, FenceInst>(I) || !(I.isAtomic() || I.isVolatile())))
      continue;
    const Effect Found(I);
    if (!isa_and_nonnull<AllocaInst>(Found.Object))
      Effects.push_back(Found);
    if (Found.space() != LocalSpace && !isa<LoadInst>(I))
      Updated.insert(Found.Object);
  }
  // A plain look at what others update is a race, but graph kernels are full of them.
  for (Instruction &I : instructions(Kernel))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple() && !Updated.empty())
      if (const Effect Found(I); Found.isNamed() && Updated.contains(Found.Object))
        Effects.push_back(Found);
  return Effects;
}

bool mayOverlap(const Effect &First, const Effect &Second, const Job &Work) {
  if (areDisjointSpaces(First.space(), Second.space()))
    return false;
  if (First.Object != Second.Object)
    return !First.isNamed() || !Second.isNamed() || !(First.space() == LocalSpace || Work.Key.Facts.DisjointBuffers);
  return !First.Offset || !Second.Offset ||
         (*First.Offset < *Second.Offset + Second.Bytes && *Second.Offset < *First.Offset + First.Bytes);
}

/// The operation of an update that leaves the same behind in any order, and whose result nobody uses.
std::optional<AtomicRMWInst::BinOp> blindUpdate(const Instruction &I) {
  using Op = AtomicRMWInst;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update || !I.use_empty())
    return std::nullopt;
  const Op::BinOp Kind = Update->getOperation() == Op::Sub ? Op::Add : Update->getOperation();
  if (is_contained({Op::Add, Op::And, Op::Or, Op::Xor, Op::Min, Op::Max, Op::UMin, Op::UMax}, Kind))
    return Kind;
  return std::nullopt;
}

/// Whether it matters which of two work-items comes first, if one does this and the other that.
bool conflict(const Effect &First, const Effect &Second, const Job &Work) {
  if (isa<LoadInst>(First.By) && isa<LoadInst>(Second.By))
    return false;
  const std::optional<AtomicRMWInst::BinOp> Update = blindUpdate(*First.By);
  const bool Commute = Update && Update == blindUpdate(*Second.By) && First.Bytes == Second.Bytes;
  return !Commute && mayOverlap(First, Second, Work);
}

/// Lanes do one instruction in their order. So they keep their turns if it meets only itself, and comes only once.
bool lanesKeepTurns(Function &Kernel, const Job &Work) {
  const Structure Graph(Kernel);
  const SmallVector<Effect> Effects = findEffects(Kernel);
  for (const Effect &First : Effects)
    for (const Effect &Second : Effects)
      if ((First.By != Second.By || Graph.Loops.getLoopFor(First.By->getParent())) && conflict(First, Second, Work))
        return false;
  return true;
}

/// No group is as large as this, so multiplying by a prime from here on permutes its ids.
uint32_t largePrime(uint64_t Seed) {
  for (uint32_t Candidate = (1U << 16) + Seed % (1U << 15);; ++Candidate)
    if (none_of(seq(2U, 1U << 9), [&](uint32_t Divisor) { return Candidate % Divisor == 0; }))
      return Candidate;
}

/// Who takes a turn, of Count in all. A seed gives each group an order of its own.
Value *takerOfTurn(IRBuilder<> &B, Value *Turn, Value *Count, uint64_t Order) {
  if (abi::isReversed(Order))
    Turn = B.CreateSub(Count, B.CreateAdd(Turn, B.getInt32(1)));
  const uint64_t Permutation = abi::permutationOf(Order);
  if (Permutation == 0)
    return Turn;
  Value *Start = B.CreateTrunc(parameter(*B.GetInsertBlock()->getParent(), Query::GroupId), B.getInt32Ty());
  Start = B.CreateLShr(B.CreateMul(B.CreateAdd(Start, B.getInt32(1)), B.getInt32(Permutation >> 32U | 1U)), 16);
  return B.CreateURem(B.CreateAdd(B.CreateMul(Turn, B.getInt32(largePrime(Permutation))), Start), Count);
}

} // namespace

Turns::Turns(Function &Kernel, Job &Work) : Kernel(Kernel), Work(Work), Meaning(Work.Key.Meaning) {
  if (!Meaning.isRepeatable())
    return;
  // An upper bound, whatever padding the layout puts between them.
  for (const GlobalVariable &Variable : Kernel.getParent()->globals())
    if (Variable.getAddressSpace() == LocalSpace)
      LocalVariableBytes += Kernel.getDataLayout().getTypeAllocSize(Variable.getValueType()) +
                            std::max<uint64_t>(Variable.getAlign().valueOrOne().value(), 64);

  AmongItems = AmongGroups = Meaning.Order != 0;
  const SmallVector<Effect> Effects = findEffects(Kernel);
  for (const Effect &First : Effects)
    if (any_of(Effects, [&](const Effect &Second) { return conflict(First, Second, Work); })) {
      Work.remark(*First.By, "work-items do this in the order of their ids");
      AmongItems = true;
      AmongGroups |= First.space() != LocalSpace;
    }
  if (AmongGroups)
    Work.remark("groups run one after another");
  if (AmongItems)
    Work.keepItemOrder();
  spellOutCollectives(Kernel, Work);
}

void Turns::permuteItems(unsigned SubGroupSize) {
  if (Meaning.Order <= abi::Ascending)
    return;
  const auto Old = [&](Query Q, unsigned Dimension = 0) { return parameter(Kernel, Q, Dimension); };
  SmallVector<Use *> Uses;
  for (Argument &Parameter : drop_begin(Kernel.args(), kernelArgumentCount(Kernel)))
    append_range(Uses, make_pointer_range(Parameter.uses()));

  IRBuilder<> B(&Kernel.getEntryBlock(), Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const unsigned LaneBits = Log2_32(SubGroupSize);
  Value *Items = B.CreateMul(B.CreateMul(Old(Query::LocalSize, 0), Old(Query::LocalSize, 1)), Old(Query::LocalSize, 2));
  // A short sub-group has to stay the last.
  Value *Whole = B.CreateLShr(Items, LaneBits), *Turn = B.CreateLShr(Old(Query::LinearId), LaneBits);
  Value *Taker = takerOfTurn(B, Turn, B.CreateBinaryIntrinsic(Intrinsic::umax, Whole, B.getInt32(1)), Meaning.Order);
  Taker = B.CreateSelect(B.CreateICmpULT(Turn, Whole), Taker, Turn);
  Value *Rest = B.CreateAdd(Old(Query::LinearId), B.CreateShl(B.CreateSub(Taker, Turn), LaneBits));

  SmallDenseMap<Value *, Value *> New{{Old(Query::SubGroupId), Taker}, {Old(Query::LinearId), Rest}};
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
    Value *Local = Old(Query::LocalId, Dimension), *Global = Old(Query::GlobalId, Dimension);
    Value *Id = B.CreateURem(Rest, Old(Query::LocalSize, Dimension));
    Rest = B.CreateUDiv(Rest, Old(Query::LocalSize, Dimension));
    New[Local] = Id;
    New[Global] = B.CreateAdd(Global, B.CreateSExt(B.CreateSub(Id, Local), Global->getType()));
  }
  for (Use *Each : Uses)
    if (Value *Renumbered = New.lookup(*Each))
      *Each = Renumbered;
}

bool Turns::needsOneLane() const { return AmongItems && (Meaning.Order != 0 || !lanesKeepTurns(Kernel, Work)); }

void Turns::describe(abi::VariantDescription &Description) const {
  Description.GroupOrder = AmongGroups ? std::max(Meaning.Order, abi::Ascending) : 0;
  // Which of a sub-group's paths goes first depends on how the kernel was optimised, and so do the results of races.
  Description.IsFinal = Meaning.Order != 0 || (AmongItems && Description.NeedsWholeRows);
  Description.FillsLocalMemory = Meaning.isRepeatable();
  Description.FreshByte = Meaning.FreshByte;
  Description.LocalVariableBytes = LocalVariableBytes;
}

} // namespace weft::compiler
