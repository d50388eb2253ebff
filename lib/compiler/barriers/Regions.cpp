#include "weft/compiler/barriers/Regions.h"

#include "Frame.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/ir/Waits.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Where the code between cuts records what became of a work-item.
struct Outcomes {
  GlobalVariable *NextRegion;
  const Slot *NextSegment;
  const Slot *Alive;
};

/// Copies all that one cut reaches before the next into a function of its own.
///
/// Most work-items never stall. So a region's own body passes the cuts of its segments, and only a stall leaves it for
/// them, unless lanes must wait for each other at some.
class RegionBuilder {
public:
  RegionBuilder(Function &Kernel, const Cuts &Places, Frame &Values, unsigned Number)
      : Kernel(Kernel), Places(Places), Values(Values), Number(Number), B(Kernel.getContext()),
        PassesSegments(Number < Places.RegionCount &&
                       none_of(Places.SegmentNumbers, [](uint32_t Each) { return (Each & Segment::Gathers) != 0; })) {
    Result.Body = Function::Create(Kernel.getFunctionType(), Function::ExternalLinkage, "region." + Twine(Number),
                                   Kernel.getParent());
    Result.Body->setAttributes(Kernel.getAttributes());
    for (auto [From, To] : zip_equal(Kernel.args(), Result.Body->args())) {
      To.setName(From.getName());
      Copies[&From] = &To;
    }
  }

  /// The result has only the successors and segments that it leads to itself.
  Region build(const Outcomes &Record) {
    Prologue = newBlock();
    B.SetInsertPoint(Prologue);
    if (Record.Alive && Number < Places.RegionCount)
      skipItemsThatLeft(*Record.Alive);
    B.CreateBr(copyBlocks(Record.Alive));
    connectValues();
    removeTrivialPhis();
    finishExits(Record);
    return Result;
  }

private:
  struct Exit {
    BasicBlock *Block;
    unsigned Target;
    Instruction *Wait; ///< The call that ends the code before the cut, or null.
    /// Each placeholder holds the value that belongs in the slot.
    SmallVector<std::pair<const Slot *, Instruction *>> Saves;
  };

  BasicBlock *newBlock() { return BasicBlock::Create(Kernel.getContext(), "", Result.Body); }

  void skipItemsThatLeft(const Slot &Alive) {
    if (Number == 0) {
      Alive.store(B, B.getTrue());
      return;
    }
    BasicBlock *Left = newBlock();
    ReturnInst::Create(Kernel.getContext(), Left);
    Prologue = newBlock();
    B.CreateCondBr(Alive.load(B), Prologue, Left);
    B.SetInsertPoint(Prologue);
  }

  /// The copies still refer to the kernel's values.
  BasicBlock *copyBlocks(const Slot *Alive) {
    SetVector<BasicBlock *> Blocks;
    Blocks.insert(Places.Starts[Number]);
    for (size_t Index = 0; Index < Blocks.size(); ++Index) {
      BasicBlock *Copy = newBlock();
      Copies[Blocks[Index]] = Copy;
      for (Instruction &I : *Blocks[Index]) {
        Instruction *Clone = I.clone();
        Clone->insertInto(Copy, Copy->end());
        Clone->setName(I.getName());
        Copies[&I] = Clone;
        Unconnected.push_back(Clone);
      }
      Instruction *End = Copy->getTerminator();
      if (isa<ReturnInst>(End)) {
        Result.Successors.push_back(Region::Done);
        if (IRBuilder<> AtEnd(End); Alive)
          Alive->store(AtEnd, AtEnd.getFalse());
      } else if (!Places.Starts.contains(End->getSuccessor(0)) || reachCut(*Copy)) {
        Blocks.insert_range(successors(Blocks[Index]));
      }
    }
    for (Exit &Each : Exits)
      for (Instruction *I : Values.savedAt(Each.Target))
        if (Copies.contains(I)) {
          Unconnected.push_back(new FreezeInst(I, "", Each.Block->getTerminator()->getIterator()));
          Each.Saves.emplace_back(&Values.slotOf(I), Unconnected.back());
        }
    return cast<BasicBlock>(Copies[Blocks.front()]);
  }

  /// Takes the block that was copied last. Returns whether this body also goes on past the cut.
  bool reachCut(BasicBlock &From) {
    Instruction *End = From.getTerminator(), *Last = End->getPrevNode();
    BasicBlock *Start = End->getSuccessor(0);
    const unsigned Target = find(Places.Starts, Start) - Places.Starts.begin();
    Instruction *Wait = Last && isWait(*Last) ? Last : nullptr;
    // A loop that is all in one segment stays a loop too.
    const bool GoesOn = Target >= Places.RegionCount && (PassesSegments || (Wait && Target == Number));
    if (GoesOn && !Wait)
      return true;
    if (Target < Places.RegionCount)
      Result.Successors.push_back(Target);
    else
      Result.Segments.push_back(Target - Places.RegionCount);
    const Exit &Added = Exits.emplace_back(Exit{newBlock(), Target, Wait});
    ReturnInst::Create(Kernel.getContext(), Added.Block);
    End->setSuccessor(0, Added.Block);
    if (GoesOn) {
      // Like the call, which is about to go, this keeps each round's reads in that round.
      IRBuilder<>(Wait).CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
      Unconnected.back() = BranchInst::Create(Added.Block, Start, Wait->getOperand(0), &From);
      End->eraseFromParent();
    }
    return GoesOn;
  }

  /// The value as it was when the region started.
  Value *restore(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return isa<Argument>(V) ? Copies.lookup(V) : V;
    if (Value *Known = Restored.lookup(I))
      return Known;
    B.SetInsertPoint(Prologue->getTerminator());
    if (!Values.isRecomputed(I))
      return Restored[I] = Loaded[&Values.slotOf(I)] = Values.slotOf(I).load(B);
    Instruction *Clone = I->clone();
    for (Use &Operand : Clone->operands())
      Operand = restore(Operand);
    return Restored[I] = B.Insert(Clone, I->getName());
  }

  void connectValues() {
    // A value that is both restored and made again needs phis, and those need the finished graph.
    MapVector<Instruction *, SmallVector<Use *>> Ambiguous;
    for (Instruction *Clone : Unconnected) {
      if (auto *Phi = dyn_cast<PHINode>(Clone)) {
        Phi->removeIncomingValueIf([&](unsigned Index) { return !Copies.contains(Phi->getIncomingBlock(Index)); });
        for (unsigned Index = 0; Index < Phi->getNumIncomingValues(); ++Index)
          Phi->setIncomingBlock(Index, cast<BasicBlock>(Copies[Phi->getIncomingBlock(Index)]));
      }
      for (Use &Operand : Clone->operands()) {
        Value *Copy = Copies.lookup(Operand);
        auto *Source = dyn_cast<Instruction>(Operand);
        if (Source && Copy && Values.isAvailableAt(Number, Source) &&
            (isa<PHINode>(Clone) || cast<Instruction>(Copy)->getParent() != Clone->getParent()))
          Ambiguous[Source].push_back(&Operand);
        else
          Operand = Copy ? Copy : restore(Operand);
      }
    }
    for (auto &[Source, Uses] : Ambiguous) {
      SSAUpdater Updater;
      Updater.Initialize(Source->getType(), Source->getName());
      Updater.AddAvailableValue(Prologue, restore(Source));
      Updater.AddAvailableValue(cast<Instruction>(Copies[Source])->getParent(), Copies[Source]);
      for (Use *Operand : Uses)
        Updater.RewriteUse(*Operand);
    }
  }

  void removeTrivialPhis() {
    for (BasicBlock &Block : *Result.Body)
      for (PHINode &Phi : make_early_inc_range(Block.phis()))
        if (Value *Only = Phi.hasConstantValue()) {
          Phi.replaceAllUsesWith(Only);
          Phi.eraseFromParent();
        }
  }

  void finishExits(const Outcomes &Record) {
    for (Exit &Each : Exits) {
      B.SetInsertPoint(Each.Block->getTerminator());
      for (auto [Place, Placeholder] : Each.Saves) {
        if (Value *V = Placeholder->getOperand(0); V != Loaded.lookup(Place) && !isa<UndefValue>(V))
          Place->store(B, V);
        Placeholder->eraseFromParent();
      }
      if (Each.Target >= Places.RegionCount)
        Record.NextSegment->store(B, segmentAfter(Each));
      else if (Result.Successors.size() > 1 || Places.Staggered.contains(Places.Starts[Number]))
        B.CreateStore(B.getInt32(Each.Target), Record.NextRegion);
      if (Each.Wait)
        Each.Wait->eraseFromParent();
    }
  }

  Value *segmentAfter(const Exit &Taken) {
    const uint32_t Next = Places.SegmentNumbers[Taken.Target - Places.RegionCount];
    return B.CreateSelect(Taken.Wait ? Taken.Wait->getOperand(0) : B.getFalse(), B.getInt32(Next | Segment::Stalled),
                          B.getInt32(Next));
  }

  Function &Kernel;
  const Cuts &Places;
  Frame &Values;
  unsigned Number;
  IRBuilder<> B;
  bool PassesSegments;
  Region Result;
  BasicBlock *Prologue = nullptr;
  DenseMap<Value *, Value *> Copies, Restored;
  DenseMap<const Slot *, Value *> Loaded;
  SmallVector<Instruction *> Unconnected;
  SmallVector<Exit> Exits;
};

/// Gives a region all the segments that it leads to, and their successors.
void includeSegments(Region &Whole, ArrayRef<Region> Segments) {
  SetVector<unsigned> Reached(from_range, Whole.Segments);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    const Region &Part = Segments[Reached[Index]];
    Reached.insert_range(Part.Segments);
    for (const unsigned Next : Part.Successors)
      if (!is_contained(Whole.Successors, Next))
        Whole.Successors.push_back(Next);
  }
  Whole.Segments.assign(Reached.begin(), Reached.end());
}

} // namespace

RegionGraph cutAtBarriers(Function &Kernel, const CutOptions &Options, Passes &Run, Job &Work) {
  const auto &[Lanes, PrivateBytes, OnlyAtBarriers] = Options;
  const bool MayWait = any_of(instructions(Kernel), isWait);
  if (!MayWait && none_of(instructions(Kernel), synchronizesGroup))
    return {.Regions = {{&Kernel, {Region::Done}}}, .FrameBytes = PrivateBytes};

  lowerGroupCollectives(Kernel, Lanes.Width, MayWait);
  Structure Graph(Kernel);
  const ShapeAnalysis InGroup(Graph), InVector(Graph, Lanes, /*AcrossStalls=*/true);
  Cuts Places = placeCuts(Graph, InGroup, OnlyAtBarriers || !Work.allows(Rule::GroupControl));
  if (MayWait)
    placeSegmentCuts(Kernel, Places);
  Frame Values(Kernel, Places, InGroup, InVector, Lanes.Width, PrivateBytes);
  const auto SlotIf = [&](bool IsNeeded, unsigned Bits) {
    return IsNeeded ? &Values.addSlot(Slot::Kind::Lane, Type::getIntNTy(Kernel.getContext(), Bits)) : nullptr;
  };
  const Outcomes Record{makeGroupState(Kernel, Type::getInt32Ty(Kernel.getContext())), SlotIf(MayWait, 32),
                        SlotIf(Places.ItemsMayLeaveEarly, 1)};

  SmallVector<Region> Parts;
  for (unsigned Number = 0; Number < Places.Starts.size(); ++Number) {
    Function &Body = *Parts.emplace_back(RegionBuilder(Kernel, Places, Values, Number).build(Record)).Body;
    for (BasicBlock &Block : make_early_inc_range(Body))
      MergeBlockIntoPredecessor(&Block);
    Run.tidy(Body);
    Run.normalize(Body);
  }
  RegionGraph Result{.Next = Record.NextRegion,
                     .FrameBytes = Values.bytes(),
                     .NextSegmentOffset = MayWait ? Record.NextSegment->Offset : 0};
  const ArrayRef<Region> Segments = ArrayRef(Parts).drop_front(Places.RegionCount);
  for (const auto [Part, Number] : zip_equal(Segments, Places.SegmentNumbers))
    Result.Segments.push_back({Part.Body, Number});
  for (const Region &Part : ArrayRef(Parts).take_front(Places.RegionCount))
    includeSegments(Result.Regions.emplace_back(Part), Segments);
  Work.remark(Twine(Result.Regions.size()) + " regions between barriers, " + Twine(Values.bytes() - PrivateBytes) +
              " bytes saved for each vector");
  Result.Regions.front().Body->setSubprogram(Kernel.getSubprogram());
  Kernel.eraseFromParent();
  return Result;
}

} // namespace weft::compiler
