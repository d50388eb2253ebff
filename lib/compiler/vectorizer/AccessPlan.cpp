#include "weft/compiler/vectorizer/AccessPlan.h"

#include "EarlierLoads.h"
#include "weft/abi/Launch.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The size of an element that vectors of can be loaded and stored, or 0.
int64_t elementBytes(Type *Ty) {
  if (Ty->isPointerTy())
    return 8;
  const unsigned Bits = Ty->isIntegerTy() || Ty->isFloatingPointTy() ? Ty->getScalarSizeInBits() : 0;
  return isPowerOf2_32(Bits) && Bits <= 64 ? Bits / 8 : 0;
}

bool mayMeet(Value *First, Value *Second) {
  First = rootOf(First);
  Second = rootOf(Second);
  if (areDisjointSpaces(First->getType()->getPointerAddressSpace(), Second->getType()->getPointerAddressSpace()))
    return false;
  return First == Second || !isIdentifiedObject(First) || !isIdentifiedObject(Second);
}

/// Whether consecutive lanes often give consecutive values, as a clamped or wrapped id does. Ids alone decide that,
/// so a test of it is easy to predict.
bool followsIds(Value *V, const ShapeAnalysis &Shapes, unsigned Depth = 0) {
  if (Shapes(V).hasStride())
    return std::abs(Shapes(V).Stride) <= 16;
  constexpr unsigned MaxDepth = 8;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth ||
      !isa<BinaryOperator, CastInst, SelectInst, MinMaxIntrinsic, GetElementPtrInst, FreezeInst>(I) ||
      !I->getType()->isIntOrPtrTy())
    return false;
  return all_of(drop_begin(I->operands(), isa<SelectInst>(I) ? 1 : 0),
                [&](Value *Operand) { return followsIds(Operand, Shapes, Depth + 1); });
}

Value *subscriptOf(const Address &Place, int64_t Bytes, const ShapeAnalysis &Shapes) {
  if (Place.IsShort) {
    const auto Varying = to_vector(
        make_filter_range(Place.Terms, [&](const Address::Term &Each) { return !Shapes(Each.Leaf).isUniform(); }));
    return Varying.size() == 1 && Varying[0].Factor * Place.Unit == Bytes ? Varying[0].Leaf : nullptr;
  }
  auto *Step = dyn_cast<GetElementPtrInst>(Place.Root);
  const bool IsElement = Step && Step->getNumIndices() == 1 && Shapes(Step->getPointerOperand()).isUniform() &&
                         Step->getOperand(1)->getType()->isIntegerTy(64) &&
                         Step->getDataLayout().getTypeAllocSize(Step->getSourceElementType()) == uint64_t(Bytes);
  return IsElement ? Step->getOperand(1) : nullptr;
}

bool keepsLanesApart(const AccessGroup &Group) {
  const int64_t Span = (Group.Members.back().Index + 1) * Group.Bytes;
  if (Group.First.Stride)
    return std::abs(*Group.First.Stride) >= Span;
  SmallVector<int64_t, 0> Places = Group.Distances;
  sort(Places);
  return !Places.empty() && std::ranges::adjacent_find(
                                Places, [&](int64_t Low, int64_t High) { return High - Low < Span; }) == Places.end();
}

std::string describe(const AccessGroup &Group) {
  const std::string Verb = Group.IsStore ? "store" : "load";
  switch (Group.Is) {
  case AccessGroup::Form::Dense: return "dense " + Verb;
  case AccessGroup::Form::Reversed: return "reversed " + Verb;
  case AccessGroup::Form::Interleaved:
    return "interleaved " + Verb + ", stride " + std::to_string(*Group.First.Stride / Group.Bytes);
  default: break;
  }
  if (!Group.Distances.empty())
    return Verb + " in a pattern that repeats";
  std::string Text = Group.First.Stride ? "strided " + Verb : Group.IsStore ? "scatter" : "gather";
  if (Group.Members.size() > 1)
    Text += " of " + std::to_string(Group.Members.size()) + " neighbours, transposed";
  return Group.MayBeDense ? Text + ", or dense where a test allows" : Text;
}

} // namespace

AccessPlan::AccessPlan(const Structure &Graph, const ShapeAnalysis &Shapes, unsigned Width, const Job &Work)
    : Graph(Graph), Shapes(Shapes), Width(Width), Work(Work) {
  if (Width == 1)
    return;
  if (Work.wants(&abi::Schedule::Repeats, Rule::Repeats))
    Patterns.emplace(Graph, Shapes, Width, Work.Key.Facts.LocalSize);
  for (BasicBlock *Block : Graph.Order)
    planBlock(*Block);
  if (Work.wants(&abi::Schedule::Bundles, Rule::Bundles))
    Bundled = Bundles(Graph, Shapes, Groups);
}

SmallVector<Value *, 4> AccessGroup::values() const {
  SmallVector<Value *, 4> Result;
  for (const Member &Each : Members)
    Result.push_back(IsStore ? Each.Access->getOperand(0) : Each.Access);
  return Result;
}

/// Loads move up to the first of their run and stores down to the last, so a run ends at whatever may conflict.
void AccessPlan::planBlock(BasicBlock &Block) {
  constexpr size_t MaxOpenRuns = 16, MostPassed = 1024;
  const size_t LongestRun = Work.Effort.Speculates ? 512 : 64;
  std::vector<Run> Open;
  for (Instruction &I : Block) {
    if (!I.mayReadOrWriteMemory())
      continue;
    Value *Pointer = getLoadStorePointerOperand(&I);
    const bool IsPlain = Pointer && isPlainAccess(I);
    std::optional<Candidate> New;
    if (const int64_t Bytes = IsPlain ? elementBytes(getLoadStoreType(&I)) : 0; Bytes && !Shapes(Pointer).isUniform())
      New.emplace(Candidate{&I, Address(Pointer, Shapes, Width, I.getDataLayout()), Bytes});

    const auto Overlaps = [&](const Candidate &Other) {
      return New->Place.Offset < Other.Place.Offset + Other.Bytes &&
             Other.Place.Offset < New->Place.Offset + New->Bytes;
    };
    // Within a stride, no other lane's elements meet either.
    const auto Meets = [&](const Candidate &Store) {
      return Overlaps(Store) || std::abs(New->Place.Offset - Store.Place.Offset) + std::max(New->Bytes, Store.Bytes) >
                                    std::abs(New->Place.Stride.value_or(0));
    };
    Run *Own = nullptr;
    for (Run &Each : Open) {
      const Candidate &Head = Each.Members.front();
      const bool IsNeighbour = New && New->Place.isNeighbourOf(Head.Place);
      const bool IsSameKind = I.getOpcode() == Head.Access->getOpcode();
      if (IsNeighbour && IsSameKind && New->Bytes == Head.Bytes && none_of(Each.Members, Overlaps) &&
          Each.Members.size() < LongestRun && none_of(Each.Passed, Meets)) {
        Own = &Each;
        continue;
      }
      if (IsNeighbour && isa<StoreInst>(I) && !IsSameKind && Each.Passed.size() < MostPassed) {
        Each.Passed.push_back(*New);
        // Earlier stores may move down to this one.
        for (const Run &Other : Open)
          if (!Other.Members.empty() && isa<StoreInst>(Other.Members.front().Access) &&
              Other.Members.front().Place.isNeighbourOf(Head.Place))
            Each.Passed.append(Other.Members);
        continue;
      }
      // Any other store would be passed by loads that join the run later, whatever their offset.
      const bool Conflicts = isa<StoreInst>(Head.Access) ? !IsNeighbour || any_of(Each.Members, Overlaps)
                                                         : isa<StoreInst>(I) || (IsNeighbour && !Each.Passed.empty());
      if (!IsPlain || (Conflicts && mayMeet(Pointer, Head.Place.Root)))
        close(Each);
    }
    if (Own)
      Own->Members.push_back(*New);
    else if (New)
      Open.push_back({{*New}});
    if (Open.size() > MaxOpenRuns)
      close(Open.front());
    std::erase_if(Open, [](const Run &Each) { return Each.Members.empty(); });
  }
  for (Run &Each : Open)
    close(Each);
}

void AccessPlan::close(Run &Whole) {
  SmallVectorImpl<Candidate> &Neighbours = Whole.Members;
  if (Neighbours.empty())
    return;
  sort(Neighbours, [](const Candidate &A, const Candidate &B) { return A.Place.Offset < B.Place.Offset; });
  const int64_t Bytes = Neighbours.front().Bytes;
  // A group spans no more than a lane's own share.
  int64_t Window = abi::AllocationMargin;
  if (const std::optional<int64_t> Stride = Neighbours.front().Place.Stride)
    Window = std::min(Window, std::abs(*Stride));
  else if (Patterns && Neighbours.front().Place.IsShort)
    for (const int64_t Distance : Patterns->distancesOf(Neighbours.front().Place))
      Window = Distance != 0 ? std::min(Window, std::abs(Distance)) : Window;
  if (!Work.allows(Rule::GroupAccesses))
    Window = 0;
  const auto IsPointer = [](const Candidate &Each) { return getLoadStoreType(Each.Access)->isPointerTy(); };
  for (ArrayRef<Candidate> Rest = Neighbours; !Rest.empty();) {
    const auto Belongs = [&](const Candidate &Each) {
      const int64_t Distance = Each.Place.Offset - Rest.front().Place.Offset;
      return Distance + Bytes <= Window && Distance % Bytes == 0 && !IsPointer(Each) && !IsPointer(Rest.front());
    };
    const size_t Count = 1 + Rest.drop_front().take_while(Belongs).size();
    addGroup(Rest.take_front(Count));
    Rest = Rest.drop_front(Count);
  }
  Neighbours.clear();
}

void AccessPlan::addGroup(ArrayRef<Candidate> Members) {
  const Candidate &Head = Members.front();
  AccessGroup &Group = Groups.emplace_back(AccessGroup{.First = Head.Place,
                                                       .EmitAt = Head.Access,
                                                       .Element = getLoadStoreType(Head.Access),
                                                       .Bytes = Head.Bytes,
                                                       .IsStore = isa<StoreInst>(Head.Access),
                                                       .IsOwned = isThreadOwned(Head.Place.Root)});
  for (const Candidate &Each : Members) {
    Group.Members.push_back({Each.Access, (Each.Place.Offset - Head.Place.Offset) / Head.Bytes});
    GroupOf[Each.Access] = &Group;
    if (Group.EmitAt->comesBefore(Each.Access) == Group.IsStore)
      Group.EmitAt = Each.Access;
  }
  chooseForm(Group);
  if (Group.IsStore && Group.IsOwned && keepsLanesApart(Group))
    Group.LoadedIn = blockThatLoads(Group);
}

const BasicBlock *AccessPlan::blockThatLoads(const AccessGroup &Stores) const {
  const auto BlockOf = [&](const AccessGroup::Member &Each) {
    const LoadInst *Load = earlierLoadOf(*Each.Access, Graph.Dominators);
    return Load ? Load->getParent() : nullptr;
  };
  return all_equal(map_range(Stores.Members, BlockOf)) ? BlockOf(Stores.Members.front()) : nullptr;
}

bool AccessPlan::isSafeLoad(Instruction &I) const {
  return isa<LoadInst>(I) && Shapes(&I).isUniform() && liesBesideEarlierLoad(I, Graph.Dominators);
}

void AccessPlan::explain(Job &To) const {
  if (!Bundled.empty())
    To.Applied.Bundles = 1;
  if (any_of(Groups, [](const AccessGroup &Group) { return !Group.Distances.empty(); }))
    To.Applied.Repeats = 1;
  if (To.Request.Explain)
    for (const AccessGroup &Group : Groups)
      for (const AccessGroup::Member &Each : Group.Members)
        To.remark(*Each.Access,
                  Bundled.exactly(Group.values()) ? "neighbours are used as they lie in memory" : describe(Group));
}

void AccessPlan::chooseForm(AccessGroup &Group) {
  using Form = AccessGroup::Form;
  const CostTable &Cpu = Work.Costs;
  const Address &Place = Group.First;
  const int64_t Count = static_cast<int64_t>(Group.Members.size());
  const int64_t Factor = Place.Stride && *Place.Stride % Group.Bytes == 0 ? *Place.Stride / Group.Bytes : 0;
  const bool HasGaps = Count < Factor;
  Group.Streams = Factor == Count && isStreamed(Place.Root);
  if (Factor == 1 || Factor == -1) {
    Group.Is = Factor == 1 ? Form::Dense : Form::Reversed;
    return;
  }
  // Without two-source permutes, four words to a lane are cheapest as a transposition.
  const bool Transposes =
      !Cpu.HasMaskRegisters && !Cpu.HasStructureAccesses && Group.Bytes == 4 && Factor == 4 && Count > 2;
  const bool FillsGaps = Group.IsOwned ? Factor == 2 || Cpu.HasMaskRegisters : Cpu.HasMaskRegisters;
  if (Factor > 1 && Factor <= 4 && !Transposes && (!Group.IsStore || !HasGaps || FillsGaps) &&
      Work.allows(Rule::GroupAccesses)) {
    Group.Is = Form::Interleaved;
    return;
  }
  if (Patterns && !Place.Stride && Place.IsShort)
    Group.Distances = Patterns->distancesOf(Place);
  if (!Group.Distances.empty())
    return;
  // A word or more for each neighbour is transposed as quickly from anywhere.
  const bool IsPixel = Count <= 4 && Group.Bytes < 4 && Group.Members.back().Index == Count - 1;
  if (Place.Stride || (Count > 1 && !IsPixel))
    return;
  if (Group.Bytes >= 4 && (Group.IsStore ? Cpu.FastScatter : Cpu.FastGather))
    Group.Is = Form::Gather;
  const bool FollowsIds =
      Place.IsShort ? all_of(Place.Terms, [&](const Address::Term &Each) { return followsIds(Each.Leaf, Shapes); })
                    : followsIds(Place.Root, Shapes);
  Value *Subscript = subscriptOf(Place, Count * Group.Bytes, Shapes);
  const bool IsLikely =
      (FollowsIds && Shapes(Place.Root).Stride == Count * Group.Bytes) || (Subscript && Ids.contains(Subscript));
  Group.MayBeDense = Work.allows(Rule::GuessDense) && (IsLikely || (FollowsIds && Work.Effort.Speculates));
  Group.Subscript = Place.IsShort ? nullptr : Subscript;
}

} // namespace weft::compiler
