weft_compiler_library(
  weft-scalar
  SOURCES Allowances.cpp Emitter.cpp EmitterCalls.cpp EmitterValues.cpp Marks.cpp Scalar.cpp
  USES weft-checking weft-lowering)
