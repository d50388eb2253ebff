# These call the front end and lowering directly. tests/kernels/language runs what they make.
add_executable(frontend-tests BuildTest.cpp CheckTableTest.cpp Compile.cpp DebuggingTest.cpp DescriptionTest.cpp
                              LimitsTest.cpp LoweringTest.cpp)
target_link_libraries(frontend-tests PRIVATE weft-checking weft-debugging weft-frontend weft-lowering weft-llvm-shared
                                             ${WEFT_CLANG_LIBRARY} GTest::gmock_main)
add_test(NAME frontend COMMAND frontend-tests)

# The back end looks for its libraries beside the program.
add_executable(helpers-tests HelpersTest.cpp)
set_target_properties(helpers-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_PRIVATE_DIR})
target_link_libraries(helpers-tests PRIVATE weft-backend ${LLVM_LIBRARY_DIR}/liblldELF.a ${LLVM_LIBRARY_DIR}/liblldCommon.a
                                            weft-llvm-shared z zstd GTest::gmock_main)
add_test(NAME helpers COMMAND helpers-tests)

if(WEFT_SPIRV)
  add_executable(spirv-tests SpirVTest.cpp)
  target_include_directories(spirv-tests SYSTEM PRIVATE ${WEFT_SPIRV_PREFIX}/include)
  target_link_libraries(spirv-tests PRIVATE OpenCL::OpenCL ${WEFT_SPIRV_TOOLS_LIBRARY} GTest::gmock_main)
  add_test(NAME spirv COMMAND spirv-tests)
  set_property(TEST spirv PROPERTY ENVIRONMENT ${WEFT_TEST_ENVIRONMENT})
endif()
