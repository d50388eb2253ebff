find_package(nlohmann_json REQUIRED)

add_library(weft-check STATIC
  DenseRunX86.cpp
  Description.cpp
  Finding.cpp
  Launch.cpp
  Objects.cpp
  Races.cpp
  Reporter.cpp
  Shadows.cpp
  Suppressions.cpp
  Utf8.cpp
  Watcher.cpp)
set_target_properties(weft-check PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(weft-check PUBLIC weft-build weft-device PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(Description.cpp Finding.cpp PROPERTIES COMPILE_OPTIONS -Os)
