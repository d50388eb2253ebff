weft_compiler_library(
  weft-frontend
  SOURCES BuildOptions.cpp CallGraph.cpp Frontend.cpp KernelSignature.cpp OpenClC.cpp ProgramVariables.cpp
          SourceFiles.cpp SourceWatcher.cpp
  USES weft-builtins)
