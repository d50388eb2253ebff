#pragma once

#include "weft/compiler/vectorizer/Address.h"
#include "weft/compiler/vectorizer/IdCopies.h"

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
};

/// The form of each load and store whose address differs among lanes. Those left out run lane by lane.
class AccessPlan {
public:
  AccessPlan(const Structure &Graph, const ShapeAnalysis &Shapes, unsigned Width, const Job &Work);

  const AccessGroup *groupOf(const llvm::Instruction *Access) const { return GroupOf.lookup(Access); }
  void explain(Job &To) const;

private:
  struct Candidate {
    llvm::Instruction *Access;
    Address Place;
    int64_t Bytes;
  };
  using Run = llvm::SmallVector<Candidate, 4>;

  void planBlock(llvm::BasicBlock &Block);
  void close(Run &Neighbours);
  void addGroup(llvm::ArrayRef<Candidate> Members);
  void chooseForm(AccessGroup &Group);

  const ShapeAnalysis &Shapes;
  unsigned Width;
  const Job &Work;
  IdCopies Ids;
  std::deque<AccessGroup> Groups;
  llvm::DenseMap<const llvm::Instruction *, const AccessGroup *> GroupOf;
};

} // namespace weft::compiler
