#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace llvm {
class Argument;
class Use;
class Value;
} // namespace llvm

namespace weft::compiler {

/// Tells whether an address is only read and written through, here and in the routines that get it.
class Confinement {
public:
  /// The arguments of calls that may be derived from the pointer; nothing if it can be reached in another way too.
  std::optional<llvm::SmallVector<llvm::Use *>> passesOf(llvm::Value &Pointer);

private:
  bool confines(llvm::Argument &Parameter);

  llvm::DenseMap<const llvm::Argument *, bool> Known;
};

} // namespace weft::compiler
