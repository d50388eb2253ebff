weft_compiler_library(weft-prepare
  SOURCES Buffers.cpp CommonStores.cpp FarOffsets.cpp LoopSplitting.cpp MemoryIntrinsics.cpp PointerOffsets.cpp
          PrivateMemory.cpp QueryParameters.cpp SkippableAtomics.cpp Unroll.cpp VectorAccesses.cpp
  USES weft-ir)
