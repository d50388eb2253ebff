add_executable(checks-host Host.c)
target_link_libraries(checks-host PRIVATE OpenCL::OpenCL)

add_executable(checks-calls Calls.c)
target_link_libraries(checks-calls PRIVATE OpenCL::OpenCL)
# The test expects the line of each call.
target_compile_options(checks-calls PRIVATE -g -O0)

find_file(WEFT_SARIF_SCHEMA sarif-2.1.0-rtm.4.json HINTS $ENV{XDG_CACHE_HOME} $ENV{HOME}/.cache PATH_SUFFIXES weft-development)

foreach(name calls kernels reports teams)
  add_test(NAME checks-${name} COMMAND ${WEFT_TEST_PYTHON} -B -m unittest test_${name}.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(checks-${name} PROPERTIES
    ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};BUILD_DIR=${PROJECT_BINARY_DIR};SARIF_SCHEMA=${WEFT_SARIF_SCHEMA};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
