weft_compiler_library(weft-ir
  SOURCES Budget.cpp ByteSums.cpp Dependence.cpp Dispatch.cpp Evolution.cpp Intrinsics.cpp Job.cpp Objects.cpp Passes.cpp
          PointerVectors.cpp Reducible.cpp Routines.cpp ShapeAnalysis.cpp Warps.cpp ShapeRules.cpp Switches.cpp Waits.cpp
  USES weft-abi weft-target)
