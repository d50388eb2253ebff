add_executable(weft-pack Main.cpp)
target_link_libraries(weft-pack PRIVATE weft-opaque-types weft-llvm-shared)
set_target_properties(weft-pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
