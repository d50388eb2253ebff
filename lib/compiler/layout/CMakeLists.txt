weft_compiler_library(weft-layout SOURCES Layout.cpp)
