weft_compiler_library(
  weft-reference
  SOURCES Collectives.cpp Contraction.cpp Nans.cpp Operations.cpp PinnedValues.cpp Turns.cpp Variations.cpp
  USES weft-builtins weft-ir)
