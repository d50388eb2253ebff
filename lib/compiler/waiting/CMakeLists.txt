weft_compiler_library(weft-waiting SOURCES Retries.cpp Stalls.cpp WaitingLoops.cpp USES weft-ir)
