// Recognises the calls of kernel-lib/intrinsics.h that work-items make together.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace llvm {
class Constant;
class IRBuilderBase;
class Instruction;
class Type;
class Value;
} // namespace llvm

namespace weft::compiler {

/// Calls an abi::LaneFunction once for each vector. Takes the function, its state, a constant tag and any integers.
inline constexpr llvm::StringRef HostCall = "weft.host.call";

enum class Operation { None, Add, Mul, SMin, SMax, UMin, UMax, FMin, FMax, And, Or, Xor };

struct Collective {
  /// A Region collective is what remains of a Group one after the cut. Its second operand points to the running
  /// result of the vectors before this one.
  enum class Scope { Group, Lane, Region };
  enum class Kind { Barrier, Reduce, Inclusive, Exclusive, Cluster, Broadcast, Shuffle, Ballot };

  Scope Among;
  Kind What;
  Operation Op = Operation::None;

  /// Whether all that take part get the same result.
  bool hasOneResult() const { return What == Kind::Reduce || What == Kind::Broadcast || What == Kind::Ballot; }
};

/// The name of the function that an instruction calls, or nothing.
llvm::StringRef calleeName(const llvm::Instruction &I);

std::optional<Collective> asCollective(const llvm::Instruction &I);

/// Whether this is a barrier or a collective of the whole group.
bool synchronizesGroup(const llvm::Instruction &I);

/// The value that leaves others unchanged.
llvm::Constant *identityOf(Operation Op, llvm::Type *Ty);

/// The first result of an exclusive scan. OpenCL's differs from the true identity for floats.
llvm::Constant *exclusiveStartOf(Operation Op, llvm::Type *Ty);

llvm::Value *combine(llvm::IRBuilderBase &B, Operation Op, llvm::Value *Left, llvm::Value *Right);

/// Combines a vector's lanes, half with half.
llvm::Value *foldLanes(llvm::IRBuilderBase &B, Operation Op, llvm::Value *Vector);

} // namespace weft::compiler
