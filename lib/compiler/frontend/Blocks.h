// The blocks that kernels enqueue, as Clang and the SPIR-V translator both spell them.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Error.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace weft::compiler {

/// Whether a call of this builtin needs a launch that can have children.
bool belongsToDeviceEnqueue(llvm::StringRef Builtin);

/// Keeps the blocks of one source from clashing with those of another that it is linked with.
void makeBlocksInternal(llvm::Module &M);

/// Makes a kernel of each block that is enqueued or asked about, for abi::ProgramDescription::Blocks. It takes the
/// block's variables by value, so that it need not read them again after each store.
///
/// Ensures: calls name a block by its place in the result, and nothing holds the address of a block's function.
llvm::Expected<llvm::SmallVector<llvm::Function *>> extractBlocks(llvm::Module &M);

} // namespace weft::compiler
