find_library(WEFT_SPIRV_TOOLS SPIRV-Tools REQUIRED)

weft_compiler_library(
  weft-frontend
  SOURCES Blocks.cpp BuildOptions.cpp BuiltinOverloads.cpp CallGraph.cpp Constructors.cpp Frontend.cpp
          KernelSignature.cpp NearestBuiltin.cpp OpenClC.cpp ProgramVariables.cpp SourceFiles.cpp SourceWatcher.cpp
          SpirV.cpp SpirVHints.cpp TranslatedModule.cpp VariableNames.cpp
  USES weft-abi weft-builtins ${WEFT_SPIRV_TOOLS})
