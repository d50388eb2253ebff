set(folder ${WEFT_PRIVATE_DIR}/spirv)
foreach(library ${WEFT_SPIRV_TRANSLATOR_LIBRARY} ${WEFT_SPIRV_TOOLS_LIBRARY} ${WEFT_SHARED_CXX_RUNTIME})
  cmake_path(GET library FILENAME name)
  weft_bundle(${library} spirv/${name})
endforeach()

add_library(weft-spirv MODULE Khronos.cpp)
target_include_directories(weft-spirv SYSTEM PRIVATE ${WEFT_SPIRV_PREFIX}/include)
target_link_libraries(weft-spirv PRIVATE ${WEFT_SPIRV_TRANSLATOR_LIBRARY} ${WEFT_SPIRV_TOOLS_LIBRARY})
set_target_properties(weft-spirv PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder} BUILD_WITH_INSTALL_RPATH ON
                                            INSTALL_RPATH $ORIGIN)
install(TARGETS weft-spirv DESTINATION libexec/weft/spirv COMPONENT core)

# The translator asks for a shared LLVM. It gets an empty one, and finds the symbols in weftc.
file(CONFIGURE OUTPUT llvm.map CONTENT "LLVM_22.1 {};\n")
weft_empty_library(weft-no-llvm spirv/libLLVM.so.22.1)
target_link_options(weft-no-llvm PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/llvm.map)
add_dependencies(weft-spirv weft-no-llvm)

execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-nm --dynamic --undefined-only ${WEFT_SPIRV_TRANSLATOR_LIBRARY}
                OUTPUT_VARIABLE needed COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9_]+@LLVM" lent "${needed}")
list(TRANSFORM lent REPLACE "(.*)@LLVM" "--undefined=\\1 --export-dynamic-symbol=\\1\n")
string(JOIN "" lent ${lent})
file(CONFIGURE OUTPUT lent-symbols.rsp CONTENT "${lent}")

add_library(weft-lends-llvm INTERFACE)
target_link_options(weft-lends-llvm INTERFACE -Wl,@${CMAKE_CURRENT_BINARY_DIR}/lent-symbols.rsp)
add_dependencies(weft-lends-llvm weft-spirv)
