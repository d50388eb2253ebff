add_library(weft-recorder MODULE
  Deferred.cpp
  Driver.cpp
  Headers.cpp
  Histories.cpp
  Interposer.cpp
  Launches.cpp
  Macros.cpp
  Objects.cpp
  Programs.cpp
  Recording.cpp
  Session.cpp)
set_target_properties(weft-recorder PROPERTIES OUTPUT_NAME weft-capture LIBRARY_OUTPUT_DIRECTORY ${WEFT_PRIVATE_DIR}
                                               LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(weft-recorder PRIVATE weft-build weft-capture)
# It is loaded into every process of the command, so it shows them one symbol.
target_link_options(weft-recorder PRIVATE ${WEFT_PRIVATE_CXX_RUNTIME}
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--as-needed)
