weft_compiler_library(weft-entry
  SOURCES Chains.cpp Entry.cpp Interchange.cpp ItemLoops.cpp Masks.cpp Outline.cpp Packing.cpp Plan.cpp
          SegmentSwitch.cpp VectorLoops.cpp
  USES weft-barriers weft-vectorizer)
