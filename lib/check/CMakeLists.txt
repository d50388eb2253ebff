find_package(nlohmann_json REQUIRED)

add_library(weft-check STATIC
  ByteRanges.cpp
  Coverage.cpp
  DenseRun.cpp
  Description.cpp
  Finding.cpp
  Launch.cpp
  Objects.cpp
  Races.cpp
  Rehearsal.cpp
  Reporter.cpp
  Scopes.cpp
  Shadows.cpp
  Suppressions.cpp
  Tally.cpp
  Traces.cpp
  Utf8.cpp
  Watcher.cpp
  host/Bait.cpp
  host/CallStack.cpp
  host/Claims.cpp
  host/Contents.cpp
  host/Ledger.cpp
  host/Maps.cpp
  host/Objects.cpp
  host/PythonStack.cpp
  host/Steps.cpp
  host/Storage.cpp
  host/Transfers.cpp
  host/Tripwire.cpp
  host/Watchpoint.cpp)
set_target_properties(weft-check PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(weft-check PUBLIC weft-build weft-device PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(Coverage.cpp Description.cpp Finding.cpp PROPERTIES COMPILE_OPTIONS -Os)
