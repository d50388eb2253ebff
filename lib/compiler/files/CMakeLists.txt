weft_compiler_library(weft-memory-file SOURCES MemoryFile.cpp)
