weft_compiler_library(weft-barriers SOURCES Cuts.cpp Frame.cpp Regions.cpp Segments.cpp USES weft-ir)
