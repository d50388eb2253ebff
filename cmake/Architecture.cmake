# WEFT_ARCHITECTURE is LLVM's name for the target, and ends the names of the files that only it compiles.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(WEFT_ARCHITECTURE X86)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(WEFT_ARCHITECTURE AArch64)
  # As on x86-64, so that the host's own arithmetic gives the same bits.
  add_compile_options(-fsigned-char -ffp-contract=off)
else()
  message(FATAL_ERROR "Weft runs on x86-64 and AArch64, not on ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

set(WEFT_NATIVE_BUILD ${PROJECT_SOURCE_DIR}/build CACHE PATH "A finished build, whose builtins a cross build takes")

# An emulated process can start this machine's programs. So emulated tests borrow the native weftc, which is far quicker.
if(CMAKE_CROSSCOMPILING AND WEFT_BUILD_TESTS)
  set(WEFT_BORROWS_COMPILER ON)
endif()
