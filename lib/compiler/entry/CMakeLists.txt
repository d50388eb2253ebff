weft_compiler_library(weft-entry
  SOURCES Entry.cpp ItemLoops.cpp SegmentSwitch.cpp VectorLoops.cpp
  USES weft-barriers weft-vectorizer)
