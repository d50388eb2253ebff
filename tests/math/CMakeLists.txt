find_library(WEFT_MPFR mpfr REQUIRED)

add_executable(
  math-tests
  AccuracyTest.cpp
  ConversionsTest.cpp
  Evaluate.cpp
  FormsTest.cpp
  Functions.cpp
  Numbers.cpp
  ReducedAccuracyTest.cpp
  Samples.cpp)
target_link_libraries(math-tests PRIVATE GTest::gtest_main OpenCL::OpenCL ${WEFT_MPFR})

# Runs the tests that match a filter, with the given settings.
function(weft_math_test name filter)
  add_test(NAME math/${name} COMMAND math-tests --gtest_brief=1 --gtest_filter=${filter})
  set_property(TEST math/${name} PROPERTY ENVIRONMENT ${WEFT_TEST_ENVIRONMENT} ${ARGN})
endfunction()

weft_math_test(full-width *)
weft_math_test(width-1 Accuracy.*:Exactness.* WEFT_VECTOR_WIDTH=1)
weft_math_test(reference Accuracy.*:Cancellation.*:Exactness.* WEFT_REFERENCE=1)
if(WEFT_ARCHITECTURE STREQUAL X86)
  weft_math_test(sse4.2 -Forms.*:Conversions.OfVectors* WEFT_CPU=sse4.2)
endif()
