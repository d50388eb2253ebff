weft_compiler_library(
  weft-pipeline
  SOURCES LanePairs.cpp Pipeline.cpp VectorTables.cpp
  USES weft-checking weft-entry weft-prepare weft-reference weft-values weft-waiting)
