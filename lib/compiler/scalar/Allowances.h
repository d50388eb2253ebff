// Spells out, as marks, what a device may do differently. All else is then exact, the builtin library's code too.
#pragma once

#include "Marks.h"

namespace weft::compiler::scalar {

void allowInProgram(llvm::Function &F, const Freedoms &Allowed);
void allowInBuiltin(llvm::Function &F);

} // namespace weft::compiler::scalar
