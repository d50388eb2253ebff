weft_compiler_library(weft-target SOURCES AArch64.cpp ByteDots.cpp Target.cpp X86.cpp)
