#include "weft/compiler/pipeline/Pipeline.h"

#include "LanePairs.h"
#include "VectorTables.h"
#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/entry/Entry.h"
#include "weft/compiler/entry/Plan.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/prepare/Prepare.h"
#include "weft/compiler/reference/Turns.h"
#include "weft/compiler/reference/Values.h"
#include "weft/compiler/values/Denormals.h"
#include "weft/compiler/values/Nans.h"
#include "weft/compiler/values/Steady.h"
#include "weft/compiler/waiting/WaitingLoops.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace weft::compiler {
namespace {

bool hasLoops(const Function &Kernel) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(Kernel, BackEdges);
  return !BackEdges.empty();
}

void optimizeScalarCode(Function &Kernel, Passes &Run, const Job &Work) {
  Run.simplify(Kernel);
  // Each round may reveal the trip counts of loops inside those that it unrolled.
  constexpr unsigned MaxRounds = 3;
  for (unsigned Round = 0; hasLoops(Kernel); ++Round) {
    Run.optimizeLoops(Kernel);
    if (Round == MaxRounds || !unrollConstantLoops(Kernel, Work))
      break;
    Run.tidy(Kernel);
    Run.promote(Kernel);
    Run.simplify(Kernel);
  }
}

void splitOpenClVectors(Function &Kernel, Passes &Run) {
  expandMemoryIntrinsics(Kernel);
  const auto TouchesVectors = [](Instruction &I) {
    return I.getType()->isVectorTy() || any_of(I.operands(), [](Value *V) { return V->getType()->isVectorTy(); });
  };
  if (any_of(instructions(Kernel), TouchesVectors)) {
    splitVectorAccesses(Kernel);
    Run.scalarize(Kernel);
    Run.tidy(Kernel);
  }
  Run.simplify(Kernel);
}

void finish(Function &Widened, const Plan &Chosen, Passes &Run, const Job &Work) {
  Run.finish(Widened);
  if ((Work.Key.Effort == abi::Tier::Hot) && Chosen.Lanes.Width == 1 && !abi::merged(Work.Key.Wanted, Work.Request.Options.Forced).Width.value_or(0) && Work.allows(Rule::Width))
    Run.vectorizeLoops(Widened);
  extractIndicesInPairs(Widened);
  storeIndexedVectorsOnce(Widened, Work.Costs.RegisterBits);
  if (!Work.Costs.HasMaskRegisters)
    carryMasksAsIntegers(Widened, Work.Costs.RegisterBits);
  finishValues(Widened, (Work.Key.Effort == abi::Tier::Hot) ? Work.Costs.RegisterBits : 0);
}

void explain(const Plan &Chosen, Job &Work) {
  const Packing &Lanes = Chosen.Lanes;
  if (Lanes.Flattened)
    Work.remark("width " + Twine(Lanes.Width) + ", along the linear local id");
  else
    Work.remark("width " + Twine(Lanes.Width) + ", dimension " + Twine(Lanes.Dimension));
  if (Chosen.Dissolved)
    Work.remark("groups are dissolved");
}

} // namespace

Expected<abi::VariantDescription> buildEntry(Function &Lowered, const abi::GenerateRequest &Request, std::string &Log) {
  Job Work(Request);
  Module &M = *Lowered.getParent();
  Work.Cpu.adopt(M);
  Passes Run(Work);

  Function &Kernel = passQueriesAsParameters(Lowered, Work);
  dropVolatileOfIndices(Kernel);
  wrapSignedData(Kernel);
  Run.promote(Kernel);
  lowerAddressSpaceTests(Kernel);
  recognizeGlobalIds(Kernel, Work);
  Run.tidy(Kernel);
  Turns Order(Kernel, Work);
  describeBuffers(Kernel, Work);
  const std::vector<WaitingLoop> Waiting = findWaitingLoops(Kernel, Run);
  Plan Chosen = startPlan(Kernel, /*MayWait=*/!Waiting.empty(), Work);
  insertWaits(Waiting, Run, Work);
  Order.permuteItems(Chosen.FixedLanes ? Chosen.Lanes.Width : 1);
  optimizeScalarCode(Kernel, Run, Work);
  widenFarOffsets(Kernel, Work);
  if (Work.Key.Meaning.Reference)
    keepFloatAtomics(Kernel);

  if (keepsOwnVectors(Kernel, Chosen, Work)) {
    Chosen.Tile = {0, 1, 1};
    Run.normalize(Kernel);
    sinkNanMarks(Kernel);
  } else {
    splitOpenClVectors(Kernel, Run);
    carryOffsetsNotPointers(Kernel);
    Run.normalize(Kernel);
    sinkNanMarks(Kernel);
    choosePacking(Kernel, Chosen, Work);
    if (!Chosen.FixedLanes && Order.needsOneLane()) {
      Work.remark("one work-item at a time, so that each has its turn");
      Chosen.Lanes.Width = 1;
    }
    if (interchangeLoop(Kernel, Chosen, Work) ||
        (Chosen.Lanes.Width > 1 && splitAccumulatingLoops(Kernel, Chosen.Lanes, Work))) {
      Run.tidy(Kernel);
      Run.normalize(Kernel);
    }
  }
  if (Work.allows(Rule::CombineAtomics))
    markSkippableAtomics(Kernel);
  explain(Chosen, Work);
  if (Work.Key.Checks != 0)
    connectChecks(Kernel);

  abi::VariantDescription Description{.Width = Chosen.Lanes.Width,
                                      .Dimension = Chosen.Lanes.Dimension,
                                      .Flattened = Chosen.Lanes.Flattened,
                                      .NeedsWholeRows = Chosen.FixedLanes,
                                      .Dissolved = Chosen.Dissolved,
                                      .Tile = Chosen.Tile,
                                      .FlushesDenormals = flushesDenormals(Kernel)};
  const uint64_t PrivateBytes = layOutPrivateMemory(Kernel, Chosen.Lanes.Width, Work);
  const RegionGraph Regions =
      cutAtBarriers(Kernel, {Chosen.Lanes, PrivateBytes, /*OnlyAtBarriers=*/Chosen.Dissolved}, Run, Work);
  Function &Groups = emitEntry(Regions, Chosen, Work, Description);
  Order.describe(Description);
  if (Work.Key.Meaning.Reference)
    pinFloatAtomics(Groups, Work.Key.Meaning);
  else
    expandFloatAtomics(Groups);
  Work.Cpu.adopt(M);

  // LLVM's passes assume valid input, and a wrong result is worse than none.
  std::string Faults;
  if (raw_string_ostream Out(Faults); verifyFunction(Groups, &Out))
    return createStringError("internal error: the vectorizer made invalid code:\n" + Faults);
  SmallVector<Function *> Pieces(outlinePieces(Groups, Run, Work));
  Pieces.push_back(&Groups);
  for (Function *Piece : Pieces) {
    if (Description.FlushesDenormals)
      setFlushesDenormals(*Piece);
    finish(*Piece, Chosen, Run, Work);
  }
  Log += Work.explanation();
  return Description;
}

} // namespace weft::compiler
