// What an earlier load says about an access: that its memory is there, whichever lanes come to it.
#pragma once

namespace llvm {
class DominatorTree;
class Instruction;
class LoadInst;
} // namespace llvm

namespace weft::compiler {

/// A load of the very same bytes that always comes first, or null.
const llvm::LoadInst *earlierLoadOf(llvm::Instruction &Access, const llvm::DominatorTree &Dominators);

/// Whether the access lies in the aligned block, and so in the page, of a load that always comes first.
bool liesBesideEarlierLoad(llvm::Instruction &Access, const llvm::DominatorTree &Dominators);

} // namespace weft::compiler
