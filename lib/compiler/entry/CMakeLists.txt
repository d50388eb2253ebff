weft_compiler_library(weft-entry
  SOURCES Chains.cpp Entry.cpp Interchange.cpp ItemLoops.cpp Locks.cpp Masks.cpp Outline.cpp Packing.cpp Plan.cpp
  USES weft-barriers weft-vectorizer)
