weft_compiler_library(
  weft-lowering
  SOURCES Arithmetic.cpp ComponentStores.cpp Inliner.cpp IntrinsicCalls.cpp KeptCalls.cpp Lowering.cpp Symbols.cpp
  USES weft-builtins weft-reference weft-values)
