weft_compiler_library(weft-barriers SOURCES Cuts.cpp Frame.cpp Regions.cpp USES weft-ir)
