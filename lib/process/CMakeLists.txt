add_library(weft-process STATIC ServiceThread.cpp)
set_target_properties(weft-process PROPERTIES POSITION_INDEPENDENT_CODE ON)
