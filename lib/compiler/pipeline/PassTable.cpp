#include "PassTable.h"

#include "Restructuring.h"
#include "weft/abi/Launch.h"
#include "weft/compiler/calls/Calls.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/entry/Entry.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/ir/Warps.h"
#include "weft/compiler/legalize/Legalize.h"
#include "weft/compiler/prepare/Prepare.h"
#include "weft/compiler/reference/Values.h"
#include "weft/compiler/values/Denormals.h"
#include "weft/compiler/values/Nans.h"
#include "weft/compiler/values/Steady.h"
#include "weft/compiler/waiting/WaitingLoops.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

void forEachFunction(Compilation &C, function_ref<void(Function &)> Step) {
  for (Function *F : definedFunctions(C.M))
    if (F->getName() != abi::EntrySymbol)
      Step(*F);
}

bool hasLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty();
}

void promote(Compilation &C) {
  forEachFunction(C, [&](Function &F) {
    dropVolatileOfIndices(F);
    wrapSignedData(F);
    C.Run.promote(F);
  });
}

void resolveQueries(Compilation &C, Function &F) {
  lowerAddressSpaceTests(F);
  recognizeGlobalIds(F, C.Work);
  C.Run.tidy(F);
}

void bind(Compilation &C) {
  bindCalls(*C.Kernel, C.Run, C.Work, [&](Function &Routine) {
    resolveQueries(C, Routine);
    optimize(C, Routine);
  });
}

void findConstraints(Compilation &C) {
  const std::vector<WaitingLoop> Waiting = findWaitingLoops(*C.Kernel, C.Run);
  C.Planned = startPlan(*C.Kernel, /*MayWait=*/!Waiting.empty(), C.Work);
  insertWaits(Waiting, C.Run, C.Work);
  if (runsInWarps(*C.Kernel, C.Work.Request)) {
    C.Work.remark("work-items stay in step, in warps");
    C.Work.keepItemOrder();
    keepWarpsInStep(*C.Kernel);
  }
  if (C.Order)
    C.Order->permuteItems(C.Planned.FixedLanes ? C.Planned.Lanes.Width : 1);
}

void splitVectors(Compilation &C) {
  C.HasOwnVectors = keepsOwnVectors(*C.Kernel, C.Planned, C.Run, C.Work);
  if (C.HasOwnVectors)
    return;
  const auto TouchesVectors = [](Instruction &I) {
    return I.getType()->isVectorTy() || any_of(I.operands(), [](Value *V) { return V->getType()->isVectorTy(); });
  };
  forEachFunction(C, [&](Function &F) {
    expandMemoryIntrinsics(F);
    if (any_of(instructions(F), TouchesVectors)) {
      splitVectorAccesses(F);
      C.Run.scalarize(F);
      C.Run.tidy(F);
    }
    C.Run.simplify(F);
    carryOffsetsNotPointers(F);
  });
}

void mergeStores(Compilation &C) {
  if (C.Work.Effort.Polishes && C.Work.MayRestructure && C.Work.allows(Rule::MergeStores))
    forEachFunction(C, [&](Function &F) {
      if (mergeCommonStores(F, C.Work))
        C.Run.tidy(F);
    });
}

void normalize(Compilation &C) {
  eraseUnusedRoutines(C.M);
  forEachFunction(C, [&](Function &F) {
    C.Run.normalize(F);
    sinkNanMarks(F);
    exposeQuotients(F);
  });
}

void plan(Compilation &C) {
  if (!C.Planned.FixedLanes && C.Order && C.Order->needsOneLane()) {
    C.Work.remark("one work-item at a time, so that each has its turn");
    C.Planned.OneLane = true;
    C.Planned.Unsplit.reset();
  }
  chooseSchedule(*C.Kernel, C.HasOwnVectors, C.Planned, C.Run, C.Work);
  const Packing &Lanes = C.Planned.Lanes;
  C.Work.remark("width " + Twine(Lanes.Width) + ", " +
                (Lanes.Flattened ? "along the linear local id" : "dimension " + std::to_string(Lanes.Dimension)));
  if (C.Planned.Dissolved)
    C.Work.remark("groups are dissolved");
  C.Result.MustStartOver = C.Planned.Chosen.Choices.OwnVectors != C.HasOwnVectors;
}

void applyLoopModes(Compilation &C) {
  if (!extractLoops(*C.Kernel, C.Planned.Chosen.Choices.Loops, C.Work))
    return;
  bindCalls(*C.Kernel, C.Run, C.Work, [&](Function &Routine) { C.Run.tidy(Routine); });
  forEachFunction(C, [&](Function &F) { C.Run.normalize(F); });
}

/// Applies a choice that is 1 unless it is asked to be 0, and makes that a rival if the step has changed anything.
bool applyIf(std::optional<uint32_t> abi::Schedule::*Choice, Compilation &C, function_ref<bool()> Step) {
  if (C.Planned.Chosen.Choices.*Choice == 0 || !Step())
    return false;
  offerWithout(Choice, C.Planned, C.Work);
  return true;
}

void restructure(Compilation &C) {
  Function &Kernel = *C.Kernel;
  const Pieces &Parts = C.Planned.Parts;
  const bool MayTakeTurns = Parts.RowLength == 0 && Parts.RegisterRows == 1 && !Parts.Resumed;
  if (C.Planned.Lanes.Width > 1 &&
      (applyIf(&abi::Schedule::Turns, C, [&] { return MayTakeTurns && interchangeLoop(Kernel, C.Planned, C.Work); }) ||
       applyIf(&abi::Schedule::SplitSums, C,
               [&] { return splitAccumulatingLoops(Kernel, C.Planned.Lanes, C.Work); }))) {
    C.Run.tidy(Kernel);
    C.Run.normalize(Kernel);
  }
}

void chooseStreams(Compilation &C) {
  const auto MayStream = [](Argument &Parameter) { return Parameter.getAttributes().hasAttribute(StreamedAttribute); };
  Plan &Planned = C.Planned;
  const Pieces &Parts = Planned.Parts;
  if (applyIf(&abi::Schedule::Streams, C, [&] { return any_of(C.Kernel->args(), MayStream); })) {
    Planned.AlignsStreams = Planned.Dissolved && !Parts.Border && !Parts.Resumed && !C.Work.Applied.WalkRounds &&
                            C.Kernel->getInstructionCount() <= C.Work.Effort.LargestCopied &&
                            none_of(instructions(*C.Kernel), synchronizesGroup) &&
                            canAlignStreams(*C.Kernel, Planned.Lanes);
    Planned.Lanes.AlignedGlobalIds &= !Planned.AlignsStreams;
    return;
  }
  forEachFunction(C, [](Function &F) {
    for (const Argument &Parameter : F.args())
      F.removeParamAttr(Parameter.getArgNo(), StreamedAttribute);
  });
}

void layOutFrame(Compilation &C) {
  const Pieces &Parts = C.Planned.Parts;
  C.PrivateBytes = Parts.FrameBytes;
  for (Function *F : {C.Kernel, Parts.Resumed})
    if (F)
      C.PrivateBytes = layOutPrivateMemory(*F, C.Planned.Lanes.Width, C.PrivateBytes, C.Work);
}

void describe(Compilation &C) {
  const Plan &Planned = C.Planned;
  abi::VariantDescription &Description = C.Result.Description;
  Description.Width = Planned.Lanes.Width;
  Description.Dimension = Planned.Lanes.Dimension;
  Description.Flattened = Planned.Lanes.Flattened;
  Description.NeedsWholeRows = Planned.FixedLanes;
  Description.Dissolved = Planned.Dissolved;
  Description.Tile = Planned.Tile;
  // To the runtime, the rows of a split id are one.
  if (const uint32_t Length = Planned.Parts.RowLength)
    Description.Tile = {Planned.Tile[1] > 1 ? Length * Planned.Tile[1] : 0, 1, 1};
  Description.FlushesDenormals = flushesDenormals(*C.Kernel);
  if (C.Order)
    C.Order->describe(Description);
  C.Result.MustStartOver = C.Work.Wanted.Rank.value_or(0) != 0 && !Planned.Others.empty();
}

void cut(Compilation &C) {
  const CutOptions Options{C.Planned.Lanes, C.PrivateBytes, /*OnlyAtBarriers=*/C.Planned.Dissolved};
  C.Regions = cutAtBarriers(*std::exchange(C.Kernel, nullptr), Options, C.Run, C.Work);
}

void widen(Compilation &C) {
  emitEntry(std::exchange(C.Regions, {}), C.Planned, C.Work, C.Result.Description);
  C.Work.Cpu.adopt(C.M);
  if (C.Result.Description.FlushesDenormals)
    forEachFunction(C, setFlushesDenormals);
}

void expandAtomics(Compilation &C) {
  forEachFunction(C, [&](Function &F) {
    if (C.Work.Key.Meaning.Reference)
      pinFloatAtomics(F, C.Work.Key.Meaning);
    else
      expandFloatAtomics(F);
  });
}

void vectorizeAlong(Compilation &C) {
  forEachFunction(C, [&](Function &F) {
    if (F.hasFnAttribute(AlongAttribute))
      C.Run.vectorizeLoops(F);
  });
}

void legalize(Compilation &C) {
  const CostTable &Cpu = C.Work.Costs;
  forEachFunction(C, [&](Function &F) {
    if (Cpu.ExtractsInPairs)
      extractIndicesInPairs(F);
    storeIndexedVectorsOnce(F, Cpu.RegisterBits);
    if (!Cpu.HasMaskRegisters)
      carryMasksAsIntegers(F, Cpu.RegisterBits);
    C.Work.Cpu.legalize(F);
  });
}

void settleValues(Compilation &C) {
  forEachFunction(
      C, [&](Function &F) { finishValues(F, C.Work.Cpu, C.Work.Effort.Speculates ? C.Work.Costs.RegisterBits : 0); });
}

using enum Pass::Needs;

constexpr Pass Table[] = {
    {"queries", LoweredKernel, [](Compilation &C) { C.Kernel = &passQueriesAsParameters(*C.Kernel, C.Work); },
     "makes ids and sizes parameters"},
    {"promote", Kernel, promote, "puts variables in registers"},
    {"resolve", Kernel, [](Compilation &C) { resolveQueries(C, *C.Kernel); }, "finds address spaces and global ids"},
    {"bind-calls", Kernel, bind, "optimises routines, and passes private variables to them by value"},
    {"order", Kernel, [](Compilation &C) { C.Order.emplace(*C.Kernel, C.Work); }, "keeps to the reference's order"},
    {"buffers", Kernel, [](Compilation &C) { describeBuffers(*C.Kernel, C.Work); }, "marks buffers that do not alias"},
    {"constrain", Kernel, findConstraints, "finds waits, and what every schedule must respect"},
    {"optimize", Kernel, [](Compilation &C) { optimize(C, *C.Kernel); }, "simplifies, hoists and unrolls"},
    {"fix-contents", Kernel, fixContents, "makes constants of the integers in buffers that do not change"},
    {"private-sums", Kernel, usePrivateSums, "lets atomic sums go into a copy for each thread"},
    {"unroll-levels", Kernel, separateLevels, "gives each level of a tree or a butterfly its own code"},
    {"split-ids", Kernel, splitIds, "makes two dimensions of a flat id"},
    {"far-offsets", Kernel, [](Compilation &C) { widenFarOffsets(*C.Kernel, C.Work); },
     "finds offsets that need 64 bits"},
    {"keep-float-atomics", Kernel,
     [](Compilation &C) {
       if (C.Work.Key.Meaning.Reference)
         keepFloatAtomics(*C.Kernel);
     },
     "leaves their arithmetic to the reference"},
    {"split-vectors", Kernel, splitVectors, "splits OpenCL's vectors into components"},
    {"partition", Kernel, partitionIds, "takes the tests for edges out of the interior"},
    {"merge-stores", Kernel, mergeStores, "leaves one store where several ways end with the same"},
    {"normalize", Kernel, normalize, "leaves two-way branches, one exit and reducible loops"},
    {"count-rounds", Kernel, countRounds, "finds loops that are equally long for all"},
    {"plan", Kernel, plan, "prices the candidates, and chooses the schedule"},
    {"skip-atomics", Kernel,
     [](Compilation &C) {
       if (C.Work.allows(Rule::CombineAtomics))
         markSkippableAtomics(*C.Kernel);
     },
     "marks atomics that often change nothing"},
    {"loop-modes", Kernel, applyLoopModes, "takes out the loops that do not run in lanes"},
    {"tile", Kernel, applyTile, "runs several rows at once, and packs what they share"},
    {"refill", Kernel, applyRefill, "parks the work-items of vectors that have emptied"},
    {"walks", Kernel, applyWalks, "unrolls the loops in which lanes walk along rows"},
    {"narrow-lanes", Kernel, applyNarrowing, "computes in 8 or 16 bits where that gives the same"},
    {"restructure", Kernel, restructure, "interchanges or splits loops"},
    {"stream", Kernel, chooseStreams, "decides which stores bypass the cache"},
    {"connect-checks", Kernel,
     [](Compilation &C) {
       if (C.Work.Key.Checks != 0)
         connectChecks(*C.Kernel);
     },
     "makes the checks call the runtime"},
    {"describe", Kernel, describe, "records what the runtime must know"},
    {"private-memory", Kernel, layOutFrame, "moves private arrays into the frame"},
    {"cut", Kernel, cut, "cuts the kernel at barriers and waits"},
    {"widen", Regions, widen, "emits the entry point, with each region in vectors"},
    {"float-atomics", Anything, expandAtomics, "makes loops of them"},
    {"outline", Anything,
     [](Compilation &C) { forEachFunction(C, [&](Function &F) { outlinePieces(F, C.Run, C.Work); }); },
     "cuts large functions into pieces"},
    {"finish", Anything, [](Compilation &C) { forEachFunction(C, [&](Function &F) { C.Run.finish(F); }); },
     "cleans up after widening"},
    {"along", Anything, vectorizeAlong, "fills vectors with the rounds of loops"},
    {"claim-lines", Anything, [](Compilation &C) { forEachFunction(C, claimLinesEarly); },
     "fetches for writing what an exchange will change"},
    {"legalize", Anything, legalize, "reshapes masks and indices for this CPU"},
    {"settle-values", Anything, settleValues, "gives each NaN its bits, and keeps denormals exact"},
    {"branchless", Anything,
     [](Compilation &C) { forEachFunction(C, [&](Function &F) { keepSelectsBranchless(F, C.Work.Cpu); }); },
     "keeps scalar selects from becoming branches"},
};

} // namespace

void optimize(Compilation &C, Function &F) {
  C.Run.simplify(F);
  // Each round may reveal the trip counts of loops inside those that it unrolled.
  constexpr unsigned MaxRounds = 3;
  for (unsigned Round = 0; hasLoops(F); ++Round) {
    C.Run.optimizeLoops(F);
    if (Round == MaxRounds || !unrollConstantLoops(F, C.Work))
      break;
    C.Run.tidy(F);
    C.Run.promote(F);
    C.Run.simplify(F);
  }
  if (C.Work.Effort.Polishes)
    C.Run.polish(F);
}

Compilation::Compilation(Function &Kernel, Job &Work) : Work(Work), M(*Kernel.getParent()), Run(Work), Kernel(&Kernel) {
  Work.Cpu.adopt(M);
  Planned.Lanes.Width = Work.Wanted.Width.value_or(1);
}

ArrayRef<Pass> passTable() { return Table; }

} // namespace weft::compiler
