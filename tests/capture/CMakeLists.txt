add_library(mock-driver MODULE MockDriver.cpp)
set_target_properties(mock-driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(mock-driver PRIVATE WEFT_LIBRARY="$<TARGET_FILE:weft-icd>")

add_executable(survey-bounds SurveyBounds.cpp)
target_include_directories(survey-bounds PRIVATE ${PROJECT_SOURCE_DIR}/lib/compare)
target_compile_definitions(survey-bounds PRIVATE WEFT_LIBRARY="$<TARGET_FILE:weft-icd>")
target_link_libraries(survey-bounds PRIVATE weft-compare)
# It finds the compiler as `weft` does, one folder up.
set_target_properties(survey-bounds PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(ranges-test RangesTest.cpp)
target_include_directories(ranges-test PRIVATE ${PROJECT_SOURCE_DIR}/lib/compare)
target_link_libraries(ranges-test PRIVATE weft-compare GTest::gmock_main)
add_test(NAME capture-ranges COMMAND ranges-test)

foreach(name bounds generated recording storage verdicts)
  add_test(NAME capture-${name} COMMAND ${WEFT_TEST_PYTHON} -B -m unittest test_${name}.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(capture-${name} PROPERTIES ENVIRONMENT
    "${WEFT_TEST_ENVIRONMENT};BUILD_DIR=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
