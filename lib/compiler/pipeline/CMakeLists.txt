weft_compiler_library(weft-pipeline SOURCES Pipeline.cpp USES weft-entry weft-prepare)
