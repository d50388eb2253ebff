#include "weft/abi/Launch.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

struct QueryParameter {
  std::string Name; ///< Of its intrinsic too, if it has one.
  Type *Ty;
  uint64_t Least = 0;
  uint64_t Limit = 0; ///< Exclusive; 0 where there is none.
};

/// In the order of the enumeration Query.
SmallVector<QueryParameter> describeQueries(LLVMContext &Context, bool LargeIds) {
  constexpr uint64_t GroupLimit = 1 << 16;
  Type *Word = Type::getInt32Ty(Context), *Long = Type::getInt64Ty(Context), *Id = LargeIds ? Long : Word;
  const uint64_t IdLimit = LargeIds ? 0 : abi::SmallIdLimit + 1;
  SmallVector<QueryParameter> Queries;
  for (const QueryParameter &Each : {QueryParameter{"local.id.", Word, 0, GroupLimit},
                                     {"global.id.", Id, 0, IdLimit},
                                     {"group.id.", Id, 0, IdLimit},
                                     {"local.size.", Word, 1, GroupLimit + 1},
                                     {"enqueued.local.size.", Word, 1, GroupLimit + 1},
                                     {"global.size.", Id, 1, IdLimit},
                                     {"global.offset.", Id, 0, IdLimit},
                                     {"num.groups.", Id, 1, IdLimit}})
    for (const char *Dimension : {"0", "1", "2"})
      Queries.push_back({Each.Name + Dimension, Each.Ty, Each.Least, Each.Limit});
  Queries.append({{"local.linear.id", Word, 0, GroupLimit},
                  {"lane.id", Word, 0, 64},
                  {"lane.count", Word},
                  {"sub.group.id", Word, 0, GroupLimit},
                  {"work.dim", Word, 1, 4},
                  {"frame", PointerType::get(Context, PrivateSpace)},
                  {"launch", PointerType::get(Context, PrivateSpace)},
                  {"program.variables", PointerType::get(Context, GlobalSpace)},
                  {"local.arguments", Long},
                  {"local.argument.bytes", Long},
                  {"scratch", Long},
                  {"local.variable.bytes", Long},
                  {"scratch.bytes", Long}});
  return Queries;
}

void markSmallObjects(Function &Kernel, const Job &Work) {
  if (!Work.allows(Rule::ShortOffsets))
    return;
  const auto Mark = [&](Argument *Parameter, StringRef What) {
    Parameter->addAttr(Attribute::get(Kernel.getContext(), SmallObjectAttribute, What));
  };
  Mark(parameter(Kernel, Query::Frame), "");
  if (isRoutine(Kernel))
    return;
  for (const auto &[Index, Description] : enumerate(Work.Request.Kernel.Arguments)) {
    using Kind = abi::ArgumentKind;
    const bool IsBuffer = Description.Kind == Kind::GlobalPointer || Description.Kind == Kind::ConstantPointer;
    if (Description.Kind == Kind::LocalPointer || (IsBuffer && !Work.Key.LargeIds))
      Mark(Kernel.getArg(Index), "");
    else if (Description.Kind == Kind::Image && !Work.Key.LargeIds)
      Mark(Kernel.getArg(Index), "pixels");
  }
}

SmallVector<CallInst *> callsOf(StringRef Name, const Function &Within) {
  SmallVector<CallInst *> Calls;
  if (Function *Intrinsic = Within.getParent()->getFunction(Name))
    for (User *U : Intrinsic->users())
      if (auto *Call = cast<CallInst>(U); Call->getFunction() == &Within)
        Calls.push_back(Call);
  return Calls;
}

/// Calls the function at that offset of the launch record, with the record, in place of the intrinsic.
void callHost(Function &Kernel, StringRef Name, uint64_t Offset) {
  Argument *Launch = parameter(Kernel, Query::Launch);
  for (CallInst *Call : callsOf(Name, Kernel)) {
    SmallVector<Type *> Types = {Launch->getType()};
    append_range(Types, Call->getFunctionType()->params());
    IRBuilder<> B(Call);
    SmallVector<Value *> Arguments = {Launch};
    append_range(Arguments, Call->args());
    Value *Host = B.CreateLoad(B.getPtrTy(), B.CreatePtrAdd(Launch, B.getInt64(Offset)));
    Call->replaceAllUsesWith(B.CreateCall(FunctionType::get(Call->getType(), Types, false), Host, Arguments));
    Call->eraseFromParent();
  }
}

/// Ids and sizes fit 31 bits, so casts among types at least that wide leave them unchanged.
Value *withoutWideCasts(Value *V) {
  while (isa<ZExtInst, SExtInst, TruncInst>(V) && V->getType()->getScalarSizeInBits() >= 32)
    V = cast<Instruction>(V)->getOperand(0);
  return V;
}

} // namespace

Function &passQueriesAsParameters(Function &Old, const Job &Work) {
  LLVMContext &Context = Old.getContext();
  const SmallVector<QueryParameter> Queries = describeQueries(Context, Work.Key.LargeIds);
  SmallVector<Type *> Types(Old.getFunctionType()->params());
  for (const QueryParameter &Each : Queries)
    Types.push_back(Each.Ty);
  Module &M = *Old.getParent();
  Function &Kernel = *Function::Create(FunctionType::get(Old.getReturnType(), Types, false), Old.getLinkage(), "", M);
  Kernel.takeName(&Old);
  Kernel.setAttributes(Old.getAttributes());
  Kernel.setSubprogram(Old.getSubprogram());
  Kernel.splice(Kernel.end(), &Old);
  for (auto [From, To] : zip_first(Old.args(), Kernel.args())) {
    To.takeName(&From);
    From.replaceAllUsesWith(&To);
  }
  Old.eraseFromParent();

  for (auto [Each, Parameter] : zip_equal(Queries, drop_begin(Kernel.args(), kernelArgumentCount(Kernel)))) {
    Parameter.setName(Each.Name);
    Parameter.addAttr(Attribute::NoUndef);
    if (Each.Limit)
      Parameter.addAttr(
          Attribute::get(Context, Attribute::Range, ConstantRange(APInt(32, Each.Least), APInt(32, Each.Limit))));
    for (CallInst *Call : callsOf("weft." + Each.Name, Kernel)) {
      Call->replaceAllUsesWith(IRBuilder<>(Call).CreateZExt(&Parameter, Call->getType()));
      Call->eraseFromParent();
    }
  }
  markSmallObjects(Kernel, Work);
  callHost(Kernel, "weft.print", offsetof(abi::Launch, Print));
  callHost(Kernel, "weft.serve", offsetof(abi::Launch, Serve));
  return Kernel;
}

void recognizeGlobalIds(Function &Kernel, const Job &Work) {
  if (Work.Key.LargeIds || !Work.allows(Rule::Dissolve))
    return;
  for (Instruction &I : instructions(Kernel)) {
    if (I.getOpcode() != Instruction::Add || !I.getType()->isIntegerTy() || I.getType()->getIntegerBitWidth() < 32)
      continue;
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
      const auto Is = [&](Value *V, Query Q) { return withoutWideCasts(V) == parameter(Kernel, Q, Dimension); };
      const auto IsGroupSize = [&](Value *V) {
        const abi::KernelDescription &Description = Work.Request.Kernel;
        const uint32_t Required = Description.RequiredLocalSize[Dimension];
        return Is(V, Query::EnqueuedSize) ||
               ((Description.RequiresUniformGroups || Work.Key.Facts.LocalSize[0]) && Is(V, Query::LocalSize)) ||
               (Required && match(V, m_SpecificInt(Required)));
      };
      const auto IsGroupStart = [&](Value *V) {
        Value *Left = nullptr, *Right = nullptr;
        return match(withoutWideCasts(V), m_Mul(m_Value(Left), m_Value(Right))) &&
               ((Is(Left, Query::GroupId) && IsGroupSize(Right)) || (Is(Right, Query::GroupId) && IsGroupSize(Left)));
      };
      Value *Left = I.getOperand(0), *Right = I.getOperand(1);
      if ((IsGroupStart(Left) && Is(Right, Query::LocalId)) || (IsGroupStart(Right) && Is(Left, Query::LocalId))) {
        IRBuilder<> B(&I);
        Value *Id = B.CreateSub(parameter(Kernel, Query::GlobalId, Dimension),
                                parameter(Kernel, Query::GlobalOffset, Dimension), "", true, true);
        I.replaceAllUsesWith(B.CreateZExt(Id, I.getType()));
      }
    }
  }
}

void exposeQuotients(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Id = nullptr;
    const APInt *Amount = nullptr, *Kept = nullptr;
    if (!match(&I, m_And(m_LShr(m_Value(Id), m_APInt(Amount)), m_APInt(Kept))) ||
        !isa<Argument>(withoutWideCasts(Id)) || !I.getType()->isIntegerTy())
      continue;
    const unsigned Zeros = Kept->countr_zero();
    if (Zeros == 0 || Amount->getLimitedValue(64) + Zeros >= Kept->getBitWidth())
      continue;
    IRBuilder<> B(&I);
    I.replaceAllUsesWith(B.CreateShl(B.CreateAnd(B.CreateLShr(Id, *Amount + Zeros), Kept->lshr(Zeros)), Zeros));
    I.eraseFromParent();
  }
}

void lowerAddressSpaceTests(Function &Kernel) {
  for (CallInst *Call : callsOf("weft.address.space", Kernel)) {
    IRBuilder<> B(Call);
    Value *Pointer = Call->getArgOperand(0);
    const unsigned Known = rootOf(Pointer)->stripPointerCasts()->getType()->getPointerAddressSpace();
    Value *Space = B.getInt32(Known);
    if (Known == GenericSpace) {
      Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
      const auto IsWithin = [&](Query Start, Query Bytes) {
        return B.CreateICmpULT(B.CreateSub(Address, parameter(Kernel, Start)), parameter(Kernel, Bytes));
      };
      Value *IsLocal = B.CreateOr(IsWithin(Query::LocalArguments, Query::LocalArgumentBytes),
                                  IsWithin(Query::Scratch, Query::LocalVariableBytes));
      Value *Other = B.CreateSelect(IsWithin(Query::Scratch, Query::ScratchBytes), B.getInt32(PrivateSpace),
                                    B.getInt32(GlobalSpace));
      Space = B.CreateSelect(IsLocal, B.getInt32(LocalSpace), Other);
    }
    Call->replaceAllUsesWith(Space);
    Call->eraseFromParent();
  }
}

} // namespace weft::compiler
