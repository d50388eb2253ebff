#include "weft/compiler/ir/Passes.h"

#include "Dispatch.h"
#include "PointerVectors.h"
#include "Reducible.h"
#include "weft/compiler/ir/ByteSums.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Switches.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LowerExpectIntrinsic.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Tells LLVM that OpenCL's address spaces are disjoint, and that `constant` memory never changes.
struct AddressSpaceAliasing : AAResultBase {
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): LLVM finds these by a template, not as virtuals.
  AliasResult alias(const MemoryLocation &First, const MemoryLocation &Second, AAQueryInfo &Query,
                    const Instruction *) {
    // BasicAA asks again about what lies behind casts, and local memory is cast from the thread's scratch block.
    if (Query.Depth > 1 && is_contained({spaceOf(First), spaceOf(Second)}, PrivateSpace))
      return AliasResult::MayAlias;
    return areDisjointSpaces(spaceOf(First), spaceOf(Second)) ? AliasResult::NoAlias : AliasResult::MayAlias;
  }
  ModRefInfo getModRefInfoMask(const MemoryLocation &Place, AAQueryInfo &, bool) {
    return spaceOf(Place) == ConstantSpace ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
  bool invalidate(Function &, const PreservedAnalyses &, FunctionAnalysisManager::Invalidator &) { return false; }
  static unsigned spaceOf(const MemoryLocation &Place) { return Place.Ptr->getType()->getPointerAddressSpace(); }
};

struct AddressSpaceAnalysis : AnalysisInfoMixin<AddressSpaceAnalysis> {
  using Result = AddressSpaceAliasing;
  Result run(Function &, FunctionAnalysisManager &) { return Result(); }
  static inline AnalysisKey Key;
};

/// Makes every path that ends, in `unreachable` too, end at one return.
void unifyExits(Function &F) {
  SmallVector<Instruction *> Ends;
  for (BasicBlock &Block : F)
    if (succ_empty(&Block))
      Ends.push_back(Block.getTerminator());
  BasicBlock *Exit = BasicBlock::Create(F.getContext(), "exit", &F);
  PHINode *Result = F.getReturnType()->isVoidTy() ? nullptr : PHINode::Create(F.getReturnType(), 1, "", Exit);
  ReturnInst::Create(F.getContext(), Result, Exit);
  const auto Give = [&](Instruction *End) {
    if (Result)
      Result->addIncoming(isa<ReturnInst>(End) ? End->getOperand(0) : PoisonValue::get(Result->getType()),
                          End->getParent());
  };
  for (Instruction *End : Ends) {
    Give(End);
    ReplaceInstWithInst(End, BranchInst::Create(Exit));
  }

  // The vectorizer takes it that lanes which part will meet again, so an endless loop gets an exit that is never taken.
  df_iterator_default_set<BasicBlock *> Ending;
  const auto MarkEnding = [&](BasicBlock *Block) {
    llvm::for_each(inverse_depth_first_ext(Block, Ending), [](auto) {});
  };
  MarkEnding(Exit);
  for (BasicBlock *Block : to_vector(post_order(&F))) {
    if (Ending.contains(Block))
      continue;
    BasicBlock *Rest = Block->splitBasicBlock(Block->getTerminator());
    ReplaceInstWithInst(Block->getTerminator(), BranchInst::Create(Rest, Exit, ConstantInt::getTrue(F.getContext())));
    Give(Block->getTerminator());
    MarkEnding(Block);
  }
}

/// The vectorizer tells edges apart by their targets.
void foldTwinEdges(Function &F) {
  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Branch || Branch->isUnconditional() || Branch->getSuccessor(0) != Branch->getSuccessor(1))
      continue;
    Branch->getSuccessor(0)->removePredecessor(&Block, /*KeepOneInputPHIs=*/true);
    ReplaceInstWithInst(Branch, BranchInst::Create(Branch->getSuccessor(0)));
  }
}

/// Past this, what costs something for each exit of a loop in each of its blocks is not worth having.
constexpr size_t ManyExits = 32;

/// An inner loop needs an exit block of its own. An edge back, which is never taken, puts that within the outer loop.
void leaveInTwoSteps(const Loop &Outer, BasicBlock &Exit) {
  BasicBlock *Step = SplitBlockPredecessors(&Exit, to_vector(predecessors(&Exit)), "");
  ReplaceInstWithInst(Step->getTerminator(),
                      BranchInst::Create(&Exit, Outer.getHeader(), ConstantInt::getTrue(Exit.getContext())));
  for (PHINode &Phi : Outer.getHeader()->phis())
    Phi.addIncoming(PoisonValue::get(Phi.getType()), Step);
}

/// The vectorizer keeps variables for each exit block throughout its loop. Requires LCSSA form and leaves it broken,
/// unless it gives false.
bool gatherManyExits(Function &F) {
  const LoopInfo Loops{DominatorTree(F)};
  SmallPtrSet<const Loop *, 4> Changed;
  for (const auto Nest = Loops.getLoopsInPreorder(); const Loop *L : reverse(Nest)) {
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    if (any_of(*L, [&](const Loop *Inner) { return Changed.contains(Inner); })) {
      Changed.insert(L);
    } else if (Exits.size() > ManyExits) {
      for (BasicBlock *Exit : Exits)
        if (Loops.getLoopFor(*pred_begin(Exit)) != L)
          leaveInTwoSteps(*L, *Exit);
      routeThroughDispatch(Exits, /*Ways=*/1, [](BasicBlock *, BasicBlock *) { return 0; });
      Changed.insert(L);
    }
  }
  return !Changed.empty();
}

/// LLVM's rotation may build the dominator tree anew for each exit, compares each phi with all others, and visits all
/// that depends on the loop. It saves a branch in each round, which is nothing in code where those take long.
class RotateCheapLoops : public PassInfoMixin<RotateCheapLoops> {
public:
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &Analyses, LoopStandardAnalysisResults &Results,
                        LPMUpdater &Updater) {
    constexpr unsigned ManyPhis = 256, ManyLoops = 256;
    SmallVector<BasicBlock *> Exiting;
    L.getExitingBlocks(Exiting);
    if (Exiting.size() > ManyExits || hasNItemsOrMore(L.getHeader()->phis(), ManyPhis) || Rotated == ManyLoops)
      return PreservedAnalyses::all();
    Rotated += !L.isRotatedForm();
    return LoopRotatePass().run(L, Analyses, Results, Updater);
  }

private:
  unsigned Rotated = 0;
};

InstCombinePass combineOnce() { return InstCombinePass(InstCombineOptions().setVerifyFixpoint(false)); }

FunctionToLoopPassAdaptor hoistInvariants() {
  return createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true);
}

} // namespace

struct Passes::Managers {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  unsigned RegisterBits;

  explicit Managers(const Job &Work) : Builder(&Work.Cpu.machine()), RegisterBits(Work.Costs.RegisterBits) {
    Functions.registerPass([] { return AddressSpaceAnalysis(); });
    Functions.registerPass([] {
      AAManager Aliasing;
      Aliasing.registerFunctionAnalysis<AddressSpaceAnalysis>();
      Aliasing.registerFunctionAnalysis<BasicAA>();
      return Aliasing;
    });
    Builder.registerModuleAnalyses(Modules);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  }

  template <class... Sequence> void run(Function &F, Sequence &&...Steps) {
    FunctionPassManager Manager;
    (Manager.addPass(std::forward<Sequence>(Steps)), ...);
    Manager.run(F, Functions);
    Functions.clear();
  }
};

Passes::Passes(const Job &Work) : State(std::make_unique<Managers>(Work)), Polishes(Work.Effort.Polishes) {}

Passes::~Passes() = default;

void Passes::promote(Function &F) {
  State->run(F, LowerExpectIntrinsicPass(), SROAPass(SROAOptions::ModifyCFG), InferAddressSpacesPass(GenericSpace),
             EarlyCSEPass());
}

void Passes::simplify(Function &F) {
  State->run(F, SimplifyCFGPass(SimplifyCFGOptions().hoistCommonInsts(true)), combineOnce(), SimplifyCFGPass());
}

void Passes::optimizeLoops(Function &F) {
  State->run(F, createFunctionToLoopPassAdaptor(RotateCheapLoops()), hoistInvariants());
}

void Passes::polish(Function &F) {
  // A phi in place of an expression would lose its stride where lanes have parted.
  State->run(F, GVNPass(GVNOptions().setPRE(false).setLoadPRE(true)), DSEPass(),
             createFunctionToLoopPassAdaptor(SimpleLoopUnswitchPass(/*NonTrivial=*/false), /*UseMemorySSA=*/true));
}

void Passes::scalarize(Function &F) { State->run(F, ScalarizerPass(), EarlyCSEPass(/*UseMemorySSA=*/true)); }

void Passes::tidy(Function &F) { State->run(F, EarlyCSEPass(), ADCEPass()); }

void Passes::prune(Function &F) { State->run(F, ADCEPass()); }

void Passes::normalize(Function &F) {
  chainShortSwitches(F);
  State->run(F, LowerSwitchPass());
  unifyExits(F);
  EliminateUnreachableBlocks(F, nullptr, /*KeepOneInputPHIs=*/true);
  foldTwinEdges(F);
  makeReducible(F);
  State->run(F, LoopSimplifyPass(), LCSSAPass());
  // Each round goes one level up in the nests of loops.
  constexpr unsigned MaxRounds = 8;
  for (unsigned Round = 0; Round < MaxRounds && gatherManyExits(F); ++Round)
    State->run(F, LoopSimplifyPass(), LCSSAPass());
}

void Passes::finish(Function &F) {
  State->run(F, PromotePass(), EarlyCSEPass(), ADCEPass(), SimplifyCFGPass());
  computeWithAddressesAsIntegers(F);
  State->run(F, combineOnce(), hoistInvariants());
  if (Polishes)
    State->run(F, EarlyCSEPass(/*UseMemorySSA=*/true), combineOnce(),
               createFunctionToLoopPassAdaptor(IndVarSimplifyPass()));
  State->run(F, SimplifyCFGPass());
}

void Passes::vectorizeLoops(Function &F) {
  for (const LoopInfo Loops{DominatorTree(F)}; Loop *L : Loops.getLoopsInPreorder()) {
    // Weft's later passes know only vectors of a fixed length.
    addStringMetadataToLoop(L, "llvm.loop.vectorize.scalable.enable", 0);
    // LLVM's vectorizer would go by the width of the sum.
    if (const unsigned Bits = summedElementBits(*L)) {
      addStringMetadataToLoop(L, "llvm.loop.vectorize.width", State->RegisterBits / Bits);
      addStringMetadataToLoop(L, "llvm.loop.interleave.count", 1);
    }
  }
  State->run(F, LoopVectorizePass(), combineOnce(), SimplifyCFGPass());
}

} // namespace weft::compiler
