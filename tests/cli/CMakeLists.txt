set_source_files_properties(Host.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
add_executable(cli-host Host.c)
target_link_libraries(cli-host PRIVATE OpenCL::OpenCL)

add_library(cli-plugin MODULE Plugin.c)
set_target_properties(cli-plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(cli-plugin PRIVATE OpenCL::OpenCL)

if(NOT WEFT_SANITIZE)
  foreach(sanitizer address thread)
    add_executable(cli-host-${sanitizer} Host.c)
    target_compile_options(cli-host-${sanitizer} PRIVATE -fsanitize=${sanitizer},undefined)
    target_link_options(cli-host-${sanitizer} PRIVATE -fsanitize=${sanitizer},undefined)
    target_link_libraries(cli-host-${sanitizer} PRIVATE OpenCL::OpenCL)
  endforeach()
endif()

add_executable(storage-tests SettingsTest.cpp StorageTest.cpp)
target_link_libraries(storage-tests PRIVATE weft-build GTest::gtest_main)
add_test(NAME storage COMMAND storage-tests)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_(.*)\\.py" "cli-\\1" name ${script})
  add_test(NAME ${name} COMMAND ${WEFT_TEST_PYTHON} -B -m unittest ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()

# These load the driver into programs that were built without a sanitizer, or run under another tool.
set_tests_properties(cli-debugging cli-footprint cli-machine cli-manual cli-run PROPERTIES LABELS plain-host)
