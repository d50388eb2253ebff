weft_compiler_library(
  weft-checking
  SOURCES Accesses.cpp Checking.cpp CoverageMarks.cpp ImageMarks.cpp Marks.cpp OperationMarks.cpp Places.cpp PointsTo.cpp
          PrintfMarks.cpp Probes.cpp Reports.cpp SourceText.cpp Taint.cpp Uninitialized.cpp
  USES weft-ir)
