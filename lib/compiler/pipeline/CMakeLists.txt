weft_compiler_library(
  weft-pipeline
  SOURCES Pipeline.cpp VectorTables.cpp
  USES weft-checking weft-entry weft-prepare weft-reference)
