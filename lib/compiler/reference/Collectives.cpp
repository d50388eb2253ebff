#include "Collectives.h"

#include "Operations.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/values/Nans.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <numeric>

using namespace llvm;

namespace weft::compiler {
namespace {

using Kind = Collective::Kind;

/// Semantics::Sum, modulo abi::FirstSeed.
enum class Tree { LeftToRight, OfNeighbours, OfHalves };

/// More than any group has. Pages that no work-item reaches are never touched.
constexpr uint64_t MaxTerms = 1 << 16;

/// Replaces one call.
class Speller {
public:
  Speller(CallInst &Call, Collective What, const Job &Work)
      : Call(Call), Kernel(*Call.getFunction()), What(What), Work(Work), Ty(Call.getType()),
        Shape(static_cast<Tree>(Work.Key.Meaning.Sum % abi::FirstSeed)), B(&Call) {}

  void run() {
    Value *Result = What.Among == Collective::Scope::Lane ? amongLanes() : inGroup();
    if (What.What == Kind::Exclusive)
      Result = combine(B, What.Op, exclusiveStartOf(What.Op, Ty), Result);
    if (Work.Key.Meaning.Reference && Ty->isFloatingPointTy() && What.What != Kind::Broadcast)
      Result = markNan(B, Result);
    Call.replaceAllUsesWith(Result);
    Call.eraseFromParent();
  }

private:
  Value *join(Value *Left, Value *Right) {
    return partialResult(B, combine(B, What.Op, Left, Right), Work.Key.Meaning);
  }

  /// A minimum or maximum passes over a NaN only on its right.
  Value *term() {
    Value *Own = Call.getArgOperand(0);
    return is_contained({Operation::FMin, Operation::FMax}, What.Op) ? join(identityOf(What.Op, Ty), Own) : Own;
  }

  /// Calls another intrinsic that the same work-items make together.
  Value *callLike(const Twine &Name, Type *Result, ArrayRef<Value *> Arguments) {
    const auto Types = to_vector(map_range(Arguments, [](Value *V) { return V->getType(); }));
    const AttributeList Attributes = Call.getCalledFunction()->getAttributes();
    return B.CreateCall(
        Call.getModule()->getOrInsertFunction(Name.str(), FunctionType::get(Result, Types, false), Attributes),
        Arguments);
  }

  /// Whether this work-item's result includes the term of an active lane.
  Value *includes(Value *Lane) {
    Value *Own = parameter(Kernel, Query::LaneId);
    switch (What.What) {
    case Kind::Inclusive: return B.CreateICmpULE(Lane, Own);
    case Kind::Exclusive: return B.CreateICmpULT(Lane, Own);
    case Kind::Cluster: return B.CreateICmpULT(B.CreateXor(Lane, Own), Call.getArgOperand(1));
    default: return B.getTrue();
    }
  }

  Value *amongLanes() {
    const uint32_t Required = Work.Request.Kernel.RequiredSubGroupSize;
    Value *Own = term(), *Active = callLike("weft.lane.ballot", B.getInt64Ty(), B.getInt32(1));
    SmallVector<Value *> Terms;
    for (unsigned Lane = 0; Lane < (Required != 0 ? Required : abi::DefaultSubGroupSize); ++Lane) {
      Value *Theirs =
          callLike("weft.lane.broadcast." + calleeName(Call).rsplit('.').second, Ty, {Own, B.getInt32(Lane)});
      Theirs = B.CreateSelect(B.CreateIsNotNull(B.CreateAnd(Active, 1ULL << Lane)), Theirs, identityOf(What.Op, Ty));
      Terms.push_back(B.CreateSelect(includes(B.getInt32(Lane)), Theirs, identityOf(What.Op, Ty)));
    }
    if (Shape == Tree::LeftToRight)
      return std::accumulate(Terms.begin() + 1, Terms.end(), Terms[0], [&](Value *L, Value *R) { return join(L, R); });
    for (size_t Half = Terms.size() / 2; Half != 0; Half /= 2)
      for (size_t Index = 0; Index < Half; ++Index)
        Terms[Index] = Shape == Tree::OfHalves ? join(Terms[Index], Terms[Index + Half])
                                               : join(Terms[2 * Index], Terms[2 * Index + 1]);
    return Terms[0];
  }

  Value *localVariable(StringRef Name, uint64_t Count) {
    Module &M = *Call.getModule();
    const std::string Symbol = (Name + Twine(Ty->getScalarSizeInBits())).str();
    if (GlobalVariable *Known = M.getNamedGlobal(Symbol))
      return Known;
    Type *Array = ArrayType::get(Ty, Count);
    return new GlobalVariable(M, Array, false, GlobalValue::InternalLinkage, UndefValue::get(Array), Symbol, nullptr,
                              GlobalValue::NotThreadLocal, LocalSpace);
  }

  Value *slot(Value *Index) {
    return B.CreateInBoundsGEP(Ty, localVariable("weft.terms.", MaxTerms), B.CreateZExtOrTrunc(Index, B.getInt64Ty()));
  }
  Value *load(Value *Index) { return B.CreateLoad(Ty, slot(Index)); }
  void barrier() { callLike("weft.barrier", B.getVoidTy(), B.getInt32(0)); }

  /// Count is at least 1.
  void repeat(Value *Count, function_ref<void(Value *)> Body) {
    const BasicBlock::iterator After = B.GetInsertPoint();
    const auto [Inside, Index] = SplitBlockAndInsertSimpleForLoop(Count, After);
    B.SetInsertPoint(Inside->getParent(), Inside->getIterator());
    Body(Index);
    B.SetInsertPoint(After->getParent(), After);
  }

  /// Leaves in each slot the result of the terms up to it.
  void scanLeftToRight(Value *Count) {
    BasicBlock *Before = B.GetInsertBlock();
    repeat(Count, [&](Value *Index) {
      PHINode *SoFar = B.CreatePHI(Ty, 2);
      Value *Next = join(SoFar, load(Index));
      B.CreateStore(Next, slot(Index));
      SoFar->addIncoming(identityOf(What.Op, Ty), Before);
      SoFar->addIncoming(Next, B.GetInsertBlock());
    });
  }

  /// A tree of neighbours leaves what scanLeftToRight does. One of halves leaves only the total, in the first slot.
  void climbTree(Value *Count, bool OfHalves) {
    Value *One = B.getInt32(1);
    Value *Levels = B.CreateSub(B.getInt32(32), B.CreateBinaryIntrinsic(Intrinsic::ctlz, Count, B.getFalse()));
    repeat(Levels, [&](Value *Level) {
      Value *Half = B.CreateShl(One, OfHalves ? B.CreateSub(Levels, B.CreateAdd(Level, One)) : Level);
      repeat(Count, [&](Value *Index) {
        Value *Other = OfHalves ? B.CreateAdd(Index, Half) : B.CreateSub(B.CreateAnd(Index, B.CreateNeg(Half)), One);
        Value *Joins = OfHalves ? B.CreateAnd(B.CreateICmpULT(Index, Half), B.CreateICmpULT(Other, Count))
                                : B.CreateIsNotNull(B.CreateAnd(Index, Half));
        Value *Own = load(Index);
        B.CreateStore(B.CreateSelect(Joins, join(load(B.CreateSelect(Joins, Other, Index)), Own), Own), slot(Index));
      });
    });
  }

  void combineTerms(Value *Total) {
    Value *Count = parameter(Kernel, Query::LocalSize, 0);
    for (const unsigned Dimension : {1, 2})
      Count = B.CreateMul(Count, parameter(Kernel, Query::LocalSize, Dimension));
    const bool OfHalves = Shape == Tree::OfHalves && What.What == Kind::Reduce;
    if (Shape == Tree::LeftToRight)
      scanLeftToRight(Count);
    else
      climbTree(Count, OfHalves);
    B.CreateStore(load(OfHalves ? B.getInt32(0) : B.CreateSub(Count, B.getInt32(1))), Total);
  }

  /// Each work-item stores its term, and the first one combines them all.
  Value *inGroup() {
    Value *Id = parameter(Kernel, Query::LinearId), *Total = localVariable("weft.total.", 1);
    B.CreateStore(term(), slot(Id));
    barrier();
    if (What.What != Kind::Broadcast) {
      Instruction *InFirst = SplitBlockAndInsertIfThen(B.CreateIsNull(Id), Call.getIterator(), false);
      B.SetInsertPoint(InFirst);
      combineTerms(Total);
      B.SetInsertPoint(&Call);
      barrier();
    }
    if (What.What == Kind::Reduce)
      return B.CreateLoad(Ty, Total);
    if (What.What == Kind::Inclusive)
      return load(Id);
    Value *Result = nullptr;
    if (What.What == Kind::Broadcast) {
      Result = load(B.CreateAnd(Call.getArgOperand(1), MaxTerms - 1));
    } else {
      Value *Previous = load(B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Id, B.getInt32(1)));
      Result = B.CreateSelect(B.CreateIsNull(Id), identityOf(What.Op, Ty), Previous);
    }
    // That was another's slot, which its next collective would overwrite.
    barrier();
    return Result;
  }

  CallInst &Call;
  Function &Kernel;
  Collective What;
  const Job &Work;
  Type *Ty;
  Tree Shape;
  IRBuilder<> B;
};

} // namespace

void spellOutCollectives(Function &Kernel, const Job &Work) {
  const bool Renumbers = Work.Key.Meaning.Order > abi::Ascending;
  for (Instruction *I : to_vector(make_pointer_range(instructions(Kernel)))) {
    const std::optional<Collective> Call = asCollective(*I);
    if (!Call)
      continue;
    const bool GoesByIds =
        Call->Among == Collective::Scope::Group && !is_contained({Kind::Barrier, Kind::Reduce}, Call->What);
    if ((Call->Op != Operation::None && I->getType()->isFloatingPointTy()) || (Renumbers && GoesByIds))
      Speller(cast<CallInst>(*I), *Call, Work).run();
  }
}

} // namespace weft::compiler
