# What only the wheel holds. Its prefix is site-packages/weft_opencl.
add_library(weft-for-pyopencl MODULE ForPyOpenCl.cpp)
target_link_libraries(weft-for-pyopencl PRIVATE weft-process)
target_link_options(weft-for-pyopencl PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections,--exclude-libs=ALL)

# The loader in PyOpenCL's wheel reads its own folder too.
file(CONFIGURE OUTPUT weft.icd CONTENT "$ORIGIN/../../weft_opencl/lib/libweft-for-pyopencl.so\n")

install(TARGETS weft-for-pyopencl DESTINATION lib COMPONENT wheel EXCLUDE_FROM_ALL)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.icd DESTINATION ../pyopencl/.libs COMPONENT wheel EXCLUDE_FROM_ALL)
install(FILES weft_pytest.py DESTINATION .. COMPONENT wheel EXCLUDE_FROM_ALL)
