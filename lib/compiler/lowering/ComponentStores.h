#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Makes `v[i].x = 1` write that component alone. Clang reads the whole vector and writes it back, which would undo
/// what another work-item has written to `v[i].y` meanwhile.
void narrowComponentStores(llvm::Function &F);

} // namespace weft::compiler
