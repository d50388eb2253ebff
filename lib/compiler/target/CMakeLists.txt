weft_compiler_library(weft-target SOURCES Target.cpp X86.cpp)
