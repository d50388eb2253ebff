weft_compiler_library(weft-plan
  SOURCES Behaviour.cpp Candidates.cpp CostModel.cpp InstructionCosts.cpp Interchange.cpp Plan.cpp Rivals.cpp
  USES weft-restructure weft-vectorizer)
