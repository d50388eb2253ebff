#pragma once

#include <llvm/ADT/DenseSet.h>

namespace clang {
class IdentifierInfo;
class Sema;
} // namespace clang

namespace weft::compiler {

/// Keeps a builtin's overloads visible beside a program's own function of that name.
///
/// Clang consults its table of builtins only for a name that it finds nowhere else. So without this, a program's
/// `sqrt(int)` would take all calls of `sqrt`.
class BuiltinOverloads {
public:
  /// To be called for each name before the parser looks it up.
  void beforeLookup(clang::Sema &Semantics, clang::IdentifierInfo &Name);

private:
  llvm::DenseSet<const clang::IdentifierInfo *> Done;
};

} // namespace weft::compiler
