add_library(weft-test-rig STATIC Rig.cpp)
target_link_libraries(weft-test-rig PUBLIC GTest::gtest_main OpenCL::OpenCL)
add_dependencies(weft-test-rig weft-icd)

# weft_api_test(NAME SOURCE...) makes the program and the test NAME-tests.
function(weft_api_test name)
  add_executable(${name}-tests ${ARGN})
  target_link_libraries(${name}-tests PRIVATE weft-test-rig)
  # qemu-user 7.2 aborts when a forked child starts a thread.
  add_test(NAME ${name} COMMAND ${name}-tests --gtest_filter=*$<$<BOOL:${CMAKE_CROSSCOMPILING}>:-ForkTest.*>)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}" TIMEOUT 600)
endfunction()

weft_api_test(image ImageCommandTest.cpp ImageKernelTest.cpp ImageModel.cpp ImageObjectTest.cpp)
weft_api_test(printf PrintfTest.cpp)
weft_api_test(stand-in StandInTest.cpp)
set_source_files_properties(StandInTest.cpp PROPERTIES COMPILE_DEFINITIONS PROFILE_SAMPLES="${PROJECT_SOURCE_DIR}/tests/device/samples")
weft_api_test(api
  BufferTest.cpp
  CallbackTest.cpp
  DistanceTest.cpp
  ErrorCodeTest.cpp
  EventTest.cpp
  FailureTest.cpp
  IntelSubGroupTest.cpp
  LaunchTest.cpp
  PlatformTest.cpp
  ProgramTest.cpp
  RacingTest.cpp
  RestructuringTest.cpp
  SettingsTest.cpp
  SharedMemoryTest.cpp
  SmallStackTest.cpp
  Version31Test.cpp)
weft_api_test(optional-features
  CommandBufferTest.cpp
  DeviceEnqueueTest.cpp
  LanguageTest.cpp
  MemoryExtensionTest.cpp
  PipeTest.cpp
  QueueHintTest.cpp)
weft_api_test(recursion RecursionTest.cpp)
target_compile_definitions(optional-features-tests PRIVATE WEFT_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
weft_api_test(waiting WaitingTest.cpp)
