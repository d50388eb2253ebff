weft_compiler_library(weft-calls SOURCES Binding.cpp Confinement.cpp LoopExtraction.cpp Scalars.cpp USES weft-prepare)
