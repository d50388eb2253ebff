weft_compiler_library(weft-entry
  SOURCES BodyEmitter.cpp Boxes.cpp Entry.cpp ItemLoops.cpp Refill.cpp SegmentSwitch.cpp StreamLead.cpp VectorLoops.cpp
  USES weft-barriers weft-vectorizer)
