weft_compiler_library(
  weft-pipeline
  SOURCES PassTable.cpp Pipeline.cpp Restructuring.cpp
  USES weft-calls weft-checking weft-entry weft-legalize weft-plan weft-prepare weft-reference weft-values weft-waiting)
