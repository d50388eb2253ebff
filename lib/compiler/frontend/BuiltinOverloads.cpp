#include "BuiltinOverloads.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace weft::compiler {
namespace {

SmallVector<FunctionDecl *> ownFunctions(Sema &Semantics, IdentifierInfo &Name) {
  SmallVector<FunctionDecl *> Functions;
  for (NamedDecl *Declaration : Semantics.IdResolver.decls(&Name))
    if (FunctionDecl *Function = Declaration->getAsFunction();
        Function && !Function->isImplicit() && Function->getDeclContext()->getRedeclContext()->isTranslationUnit())
      Functions.push_back(Function);
  return Functions;
}

/// A plain C function is not meant as an overload, so it keeps every call that it could take.
bool hides(Sema &Semantics, FunctionDecl &Own, FunctionDecl &Builtin) {
  if (Semantics.getLangOpts().CPlusPlus || Own.hasAttr<OverloadableAttr>() || Own.hasAttr<DeviceKernelAttr>())
    return !Semantics.IsOverload(&Own, &Builtin, /*UseMemberUsingDeclRules=*/false);
  return Own.getNumParams() == Builtin.getNumParams();
}

} // namespace

void BuiltinOverloads::beforeLookup(Sema &Semantics, IdentifierInfo &Name) {
  if (!Name.getFETokenInfo() || Done.contains(&Name))
    return;
  const SmallVector<FunctionDecl *> Own = ownFunctions(Semantics, Name);
  if (Own.empty())
    return;
  Done.insert(&Name);

  LookupResult Builtins(Semantics, &Name, SourceLocation(), Sema::LookupOrdinaryName);
  Semantics.LookupBuiltin(Builtins);
  for (NamedDecl *Found : Builtins) {
    auto *Builtin = dyn_cast<FunctionDecl>(Found);
    if (!Builtin || llvm::any_of(Own, [&](FunctionDecl *Each) { return hides(Semantics, *Each, *Builtin); }))
      continue;
    if (Semantics.IdResolver.tryAddTopLevelDecl(Builtin, &Name))
      Semantics.TUScope->AddDecl(Builtin);
    Semantics.Context.getTranslationUnitDecl()->makeDeclVisibleInContext(Builtin);
  }
}

} // namespace weft::compiler
