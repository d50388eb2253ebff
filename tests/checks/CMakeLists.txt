find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_executable(checks-host Host.c)
target_link_libraries(checks-host PRIVATE OpenCL::OpenCL)

foreach(name kernels reports)
  add_test(NAME checks-${name} COMMAND Python3::Interpreter -B -m unittest test_${name}.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(checks-${name} PROPERTIES
    ENVIRONMENT "${WEFT_TEST_ENVIRONMENT};BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
