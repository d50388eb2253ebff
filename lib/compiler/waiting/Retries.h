#pragma once

namespace llvm {
class DominatorTree;
class Loop;
} // namespace llvm

namespace weft::compiler {

/// Whether the loop goes round only after a failed compare-and-exchange that expected what it had just read there.
/// Each failure then means that another work-item has got on, and the loop ends as soon as it is left alone.
bool isLockFreeRetry(const llvm::Loop &L, const llvm::DominatorTree &Dominators);

} // namespace weft::compiler
