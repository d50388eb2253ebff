weft_compiler_library(weft-vectorizer
  SOURCES AccessPlan.cpp Accesses.cpp Address.cpp Atomics.cpp BundleCode.cpp Bundles.cpp Calls.cpp Collectives.cpp ControlFlow.cpp Division.cpp
          EarlierLoads.cpp Guards.cpp HostCalls.cpp IdCopies.cpp Instructions.cpp LanePatterns.cpp Lanes.cpp
          Pointers.cpp Runs.cpp
  USES weft-ir weft-values)
