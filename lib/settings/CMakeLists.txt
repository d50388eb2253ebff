add_library(weft-settings STATIC Semantics.cpp Settings.cpp Table.cpp)
set_target_properties(weft-settings PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(weft-settings PUBLIC weft-abi)
