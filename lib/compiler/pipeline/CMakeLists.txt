weft_compiler_library(weft-pipeline SOURCES Pipeline.cpp VectorTables.cpp USES weft-entry weft-prepare weft-reference)
