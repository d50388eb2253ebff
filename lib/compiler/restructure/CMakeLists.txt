weft_compiler_library(weft-restructure
  SOURCES Contents.cpp FlatIds.cpp Narrowing.cpp Panels.cpp Partition.cpp Pieces.cpp Regroup.cpp Reuse.cpp Sums.cpp
          Tiles.cpp Walks.cpp
  USES weft-vectorizer)
