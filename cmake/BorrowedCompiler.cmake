# The target weftc of a build for emulated tests: a copy of the native one, with the libraries that it links kernels with.
set(native ${WEFT_NATIVE_BUILD}/libexec/weft)
add_custom_command(OUTPUT ${WEFT_PRIVATE_DIR}/weftc DEPENDS ${native}/weftc
                   COMMAND ${CMAKE_COMMAND} -E copy ${native}/weftc ${WEFT_PRIVATE_DIR}/weftc VERBATIM)
add_custom_target(weftc DEPENDS ${WEFT_PRIVATE_DIR}/weftc)

file(CREATE_LINK ${native}/spirv ${WEFT_PRIVATE_DIR}/spirv SYMBOLIC)
foreach(name libc.so.6 libm.so.6)
  file(CREATE_LINK ${CMAKE_SYSROOT}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/${name} ${WEFT_PRIVATE_DIR}/${name} SYMBOLIC)
endforeach()
