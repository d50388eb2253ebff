# These call the front end and lowering directly. tests/kernels/language runs what they make.
add_executable(frontend-tests BuildTest.cpp CheckTableTest.cpp Compile.cpp DebuggingTest.cpp DescriptionTest.cpp
                              LimitsTest.cpp LoweringTest.cpp)
target_link_libraries(frontend-tests PRIVATE weft-checking weft-debugging weft-frontend weft-lowering weft-llvm-shared
                                             ${WEFT_CLANG_LIBRARY} GTest::gmock_main)
add_test(NAME frontend COMMAND frontend-tests)

if(WEFT_SPIRV_TRANSLATOR)
  add_executable(spirv-tests SpirVTest.cpp)
  target_link_libraries(spirv-tests PRIVATE OpenCL::OpenCL ${WEFT_SPIRV_TOOLS} GTest::gmock_main)
  add_test(NAME spirv COMMAND spirv-tests)
  set_property(TEST spirv PROPERTY ENVIRONMENT ${WEFT_TEST_ENVIRONMENT})
endif()
