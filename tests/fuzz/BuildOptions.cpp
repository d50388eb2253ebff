#include "compiler/frontend/BuildOptions.h"

#include "Fuzzer.h"

void weft::fuzz(std::string_view Input) {
  using compiler::BuildOptions;
  for (const BuildOptions::Step Step : {BuildOptions::Step::Compile, BuildOptions::Step::Link})
    if (llvm::Expected<BuildOptions> Options = BuildOptions::parse(Input, Step); !Options)
      expect(!llvm::toString(Options.takeError()).empty());
}
