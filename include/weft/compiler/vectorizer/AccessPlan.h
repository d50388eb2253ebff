#pragma once

#include "weft/compiler/vectorizer/Address.h"
#include "weft/compiler/vectorizer/Bundles.h"
#include "weft/compiler/vectorizer/IdCopies.h"
#include "weft/compiler/vectorizer/LanePatterns.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>

namespace llvm {
class BasicBlock;
class Instruction;
class Type;
} // namespace llvm

namespace weft::compiler {

class Job;
class Structure;

/// Loads, or stores, of one size at constant distances from each other. They are widened together.
struct AccessGroup {
  enum class Form {
    Dense,
    Reversed,
    Interleaved, ///< Dense accesses and shuffles.
    Rows,        ///< An access of up to 16 bytes for each lane, and a transposition.
    Gather,      ///< The CPU's own gather or scatter.
  };
  struct Member {
    llvm::Instruction *Access;
    int64_t Index; ///< In elements, from the first member.
  };

  Address First;
  llvm::SmallVector<Member, 4> Members; ///< In the order of their addresses.
  llvm::Instruction *EmitAt;            ///< The first of the loads, or the last of the stores.
  llvm::Type *Element;
  int64_t Bytes; ///< Of an element.
  bool IsStore;
  bool IsOwned; ///< See isThreadOwned.
  Form Is = Form::Rows;
  bool MayBeDense = false;          ///< Worth a test at run time.
  llvm::Value *Subscript = nullptr; ///< Unless null, the root is a uniform array's element of this number.
  bool Streams = false;             ///< Nothing reads this buffer soon, so the stores may bypass the cache.
  /// Unless empty, the distance in bytes of each lane from lane 0, although there is no stride.
  llvm::SmallVector<int64_t, 0> Distances;
  /// Unless null, the thread owns what is stored to, no two lanes meet there, and this block has loaded all of it.
  const llvm::BasicBlock *LoadedIn = nullptr;

  bool hasNoGaps() const { return Members.back().Index + 1 == std::ssize(Members); }
  bool fillsStride() const { return hasNoGaps() && First.Stride == std::ssize(Members) * Bytes; }
  /// What the members load or store.
  llvm::SmallVector<llvm::Value *, 4> values() const;
};

/// The form of each load and store whose address differs among lanes. Those left out run lane by lane.
class AccessPlan {
public:
  AccessPlan(const Structure &Graph, const ShapeAnalysis &Shapes, unsigned Width, const Job &Work);

  const AccessGroup *groupOf(const llvm::Instruction *Access) const { return GroupOf.lookup(Access); }
  const Bundles &bundles() const { return Bundled; }
  /// Whether it is a uniform load that does no harm where no lane needs it.
  bool isSafeLoad(llvm::Instruction &I) const;
  void explain(Job &To) const;

private:
  struct Candidate {
    llvm::Instruction *Access;
    Address Place;
    int64_t Bytes;
  };
  struct Run {
    llvm::SmallVector<Candidate, 4> Members;
    llvm::SmallVector<Candidate, 0> Passed; ///< The stores to its own row that a later load would move ahead of.
  };

  void planBlock(llvm::BasicBlock &Block);
  void close(Run &Whole);
  void addGroup(llvm::ArrayRef<Candidate> Members);
  void chooseForm(AccessGroup &Group);
  const llvm::BasicBlock *blockThatLoads(const AccessGroup &Stores) const;

  const Structure &Graph;
  const ShapeAnalysis &Shapes;
  unsigned Width;
  const Job &Work;
  IdCopies Ids;
  std::optional<LanePatterns> Patterns;
  Bundles Bundled;
  std::deque<AccessGroup> Groups;
  llvm::DenseMap<const llvm::Instruction *, const AccessGroup *> GroupOf;
};

} // namespace weft::compiler
