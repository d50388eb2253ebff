add_executable(run-kernels RunKernels.cpp)
target_link_libraries(run-kernels PRIVATE OpenCL::OpenCL)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME kernels COMMAND ${WEFT_LIT} --verbose ${CMAKE_CURRENT_BINARY_DIR})
