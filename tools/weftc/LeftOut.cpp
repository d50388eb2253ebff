// Stands in for parts of LLVM that Clang and LLD refer to but Weft never uses, so that they are not linked. Each would
// make weftc larger, and slower to start with its constructors.
#include <llvm/Plugins/PassPlugin.h>

extern "C" void weftSkipTarget() {}

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "left out", [](llvm::PassBuilder &) {}};
}
