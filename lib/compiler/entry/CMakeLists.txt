weft_compiler_library(weft-entry
  SOURCES Entry.cpp Interchange.cpp ItemLoops.cpp Locks.cpp Masks.cpp Packing.cpp Plan.cpp
  USES weft-barriers weft-vectorizer)
