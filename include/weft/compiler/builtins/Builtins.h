// What the build embeds in the compiler, so that it needs no file at run time.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace weft::compiler {

/// The bitcode of a small module that defines the symbol, or nothing if the library lacks it.
llvm::StringRef findBuiltin(llvm::StringRef Symbol);

/// The library's symbols that start so, such as all overloads of one function.
std::vector<llvm::StringRef> builtinsStartingWith(llvm::StringRef Prefix);

/// The name of a builtin in the source, such as "sin" for the symbol "_Z3sinf"; empty for other symbols.
llvm::StringRef sourceName(llvm::StringRef Symbol);

/// Clang's opencl-c-base.h, and kernel-lib/null-objects.h. A zero byte follows the text, as Clang requires.
llvm::StringRef baseHeader();

/// kernel-lib/declarations.h, likewise.
llvm::StringRef declarationsHeader();

} // namespace weft::compiler
