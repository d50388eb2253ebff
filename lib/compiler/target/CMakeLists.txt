weft_compiler_library(weft-target SOURCES X86.cpp)
