# These call the front end and lowering directly. tests/kernels/language runs what they make.
add_executable(frontend-tests BuildTest.cpp Compile.cpp DescriptionTest.cpp LimitsTest.cpp LoweringTest.cpp)
target_link_libraries(frontend-tests PRIVATE weft-frontend weft-lowering weft-llvm-shared ${WEFT_CLANG_LIBRARY}
                                             GTest::gmock_main)
add_test(NAME frontend COMMAND frontend-tests)
