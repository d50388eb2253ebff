find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(weft-cli
  Build.cpp
  CacheCommands.cpp
  CaptureCommands.cpp
  CheckedRun.cpp
  CommandProcess.cpp
  DeviceProbes.cpp
  Environment.cpp
  Info.cpp
  Lcov.cpp
  Main.cpp
  Manual.cpp
  OpenCl.cpp
  ProfileExport.cpp
  ProjectFiles.cpp
  Registration.cpp
  Sarif.cpp
  SelfTest.cpp
  WholeFile.cpp
  Workbench.cpp)
set_target_properties(weft-cli PROPERTIES OUTPUT_NAME weft)
target_compile_definitions(weft-cli PRIVATE WEFT_RELEASE="${PROJECT_VERSION}")
target_link_libraries(weft-cli PRIVATE weft-build weft-check weft-compare weft-device CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_link_options(weft-cli PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
# These run in no time, and their libraries take long to optimise.
set_source_files_properties(Info.cpp Main.cpp Sarif.cpp PROPERTIES COMPILE_OPTIONS -O0)

set(share ${PROJECT_BINARY_DIR}/share)
configure_file(${PROJECT_SOURCE_DIR}/python/weft_pytest.py ${share}/weft/python/weft_pytest.py COPYONLY)
file(MAKE_DIRECTORY ${share}/man/man1 ${share}/bash-completion/completions)
add_custom_command(TARGET weft-cli POST_BUILD
  COMMAND weft-cli manual > ${share}/man/man1/weft.1
  COMMAND weft-cli completion > ${share}/bash-completion/completions/weft
  VERBATIM)
add_dependencies(weft-cli weft-recorder weftc)
