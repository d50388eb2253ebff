# weftc links LLVM statically and is not position-independent: it then starts with no relocation to apply.

add_executable(weftc Generate.cpp Guard.cpp LeftOut.cpp Main.cpp Symbols.cpp)
set_target_properties(weftc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_PRIVATE_DIR})

# The packages' own targets would bring the shared LLVM, so name the archives. The linker takes only what is used.
if(CMAKE_CROSSCOMPILING)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/toolchain arm64-llvm OUTPUT_VARIABLE root
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()
set(llvm ${root}${LLVM_LIBRARY_DIR})
file(GLOB archives ${llvm}/libclang[A-Z]*.a ${llvm}/libLLVM[A-Za-z]*.a)
list(APPEND archives ${llvm}/liblldELF.a ${llvm}/liblldCommon.a)
foreach(name z zstd)
  find_library(WEFT_STATIC_${name} lib${name}.a REQUIRED)
  list(APPEND archives ${WEFT_STATIC_${name}})
endforeach()
# Clang compares queues and events with an instruction that LLVM's assertions forbid. So its code for expressions comes
# first, with its own copies of LLVM's inline functions: ours may have been built with those assertions.
target_link_options(weftc PRIVATE LINKER:--undefined=_ZN5clang7CodeGen15CodeGenFunction14EmitScalarExprEPKNS_4ExprEb)
target_link_libraries(weftc PRIVATE ${llvm}/libclangCodeGen.a)
target_link_libraries(weftc PRIVATE weft-abi weft-backend weft-debugging weft-frontend weft-layout weft-lowering
                                    weft-pipeline weft-scalar
                                    -Wl,--start-group ${archives} -Wl,--end-group)

# The build id goes into cache keys. LLVM's own debugging sections would only slow the link.
target_link_options(weftc PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections,--build-id,--as-needed
                                  $<$<CONFIG:Release>:LINKER:--strip-debug>)

# With the functions that it runs side by side, weftc takes a third of the memory. update_order.py writes the list.
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/function-order.tar.xz DESTINATION ${CMAKE_CURRENT_BINARY_DIR})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS function-order.tar.xz)
set_property(TARGET weftc PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/function-order.tar.xz)
target_link_options(weftc PRIVATE -fuse-ld=lld -B${LLVM_TOOLS_BINARY_DIR} LINKER:--no-warn-symbol-ordering
                                  LINKER:--symbol-ordering-file=${CMAKE_CURRENT_BINARY_DIR}/function-order.txt)

if(WEFT_SPIRV)
  target_link_libraries(weftc PRIVATE weft-lends-llvm)
endif()

# LLD starts every target that LLVM was built with. All but ours become LeftOut.cpp's empty function. Tests list the code
# of both architectures.
set(kept ${WEFT_ARCHITECTURE})
if(WEFT_BUILD_TESTS)
  set(kept X86 AArch64)
endif()
foreach(target IN LISTS LLVM_TARGETS_TO_BUILD)
  if(NOT target IN_LIST kept)
    foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
      target_link_options(weftc PRIVATE LINKER:--defsym=LLVMInitialize${target}${part}=weftSkipTarget)
    endforeach()
  endif()
endforeach()

install(TARGETS weftc DESTINATION libexec/weft COMPONENT core)
