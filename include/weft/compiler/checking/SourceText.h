#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace weft::compiler {

/// Numbers the lines as the file's #line directives do, and leaves out those that they give to other files.
llvm::DenseMap<uint64_t, llvm::StringRef> numberLines(const llvm::DIFile &File);

/// A source without a name gets one of its first kernel and its digest, such as `<blur-1a2b3c4d>`.
std::string pathOf(const llvm::DIFile &File);

} // namespace weft::compiler
