add_executable(device-tests
  AllocationTest.cpp GroupsTest.cpp MachineTest.cpp ParallelForTest.cpp ProfileTest.cpp StretchesTest.cpp)
target_link_libraries(device-tests PRIVATE weft-device GTest::gtest_main)
target_compile_definitions(device-tests PRIVATE
  SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples" PROFILES="${PROJECT_SOURCE_DIR}/profiles")
# The resident memory of an emulated process includes the emulator's.
add_test(NAME device COMMAND device-tests --gtest_filter=*$<$<BOOL:${CMAKE_CROSSCOMPILING}>:-*.BlocksTakeLittleMore*>)
add_test(NAME device-many-workers COMMAND device-tests --gtest_filter=ParallelForTest.*)
set_tests_properties(device-many-workers PROPERTIES ENVIRONMENT WEFT_THREADS=37)
set_tests_properties(device PROPERTIES LABELS quick)
