weft_compiler_library(
  weft-values
  SOURCES Denormals.cpp FloatAtomics.cpp LocalNans.cpp Nans.cpp OpenResults.cpp SignedOverflow.cpp
  USES weft-builtins weft-ir)
