add_executable(race-tests RaceTest.cpp)
target_include_directories(race-tests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(race-tests PRIVATE weft-runtime GTest::gtest_main)
add_test(NAME race COMMAND race-tests)
