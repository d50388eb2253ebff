weft_compiler_library(weft-debugging SOURCES InsertWatches.cpp ResolveWatches.cpp USES weft-ir)
