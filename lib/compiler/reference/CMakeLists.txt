weft_compiler_library(
  weft-reference
  SOURCES Accuracy.cpp Atomics.cpp Collectives.cpp Contraction.cpp Operations.cpp PinnedValues.cpp Turns.cpp Variations.cpp
  USES weft-builtins weft-ir weft-values)
