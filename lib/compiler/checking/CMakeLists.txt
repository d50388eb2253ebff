weft_compiler_library(
  weft-checking
  SOURCES Accesses.cpp Checking.cpp Marks.cpp Places.cpp PointsTo.cpp Probes.cpp Taint.cpp Uninitialized.cpp
  USES weft-ir)
