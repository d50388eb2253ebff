weft_compiler_library(weft-legalize SOURCES LanePairs.cpp Masks.cpp Outline.cpp Selects.cpp VectorTables.cpp USES weft-ir)
