find_package(OpenCL REQUIRED)

add_executable(nbody nbody.c)
set_target_properties(nbody PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
target_compile_options(nbody PRIVATE -O2)
target_link_libraries(nbody PRIVATE OpenCL::OpenCL m)
