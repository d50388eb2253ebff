# A build for emulated tests has a link to the native weftc, and beside it the libraries that kernels are linked with.
add_custom_target(weftc)
foreach(name spirv weftc)
  file(CREATE_LINK ${WEFT_NATIVE_BUILD}/libexec/weft/${name} ${WEFT_PRIVATE_DIR}/${name} SYMBOLIC)
endforeach()
foreach(name ld-linux-aarch64.so.1 libc.so.6 libm.so.6)
  file(CREATE_LINK ${CMAKE_SYSROOT}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/${name} ${WEFT_PRIVATE_DIR}/${name} SYMBOLIC)
endforeach()
