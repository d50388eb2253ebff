# Khronos's translator for LLVM 22 and their validator, which no stable distribution has. Without them the device takes
# no SPIR-V, and so is one of OpenCL 3.0.
option(WEFT_SPIRV "Take SPIR-V" ON)
set(WEFT_SPIRV_PREFIX "" CACHE PATH "Holds libLLVMSPIRVLib.so.22.1 and SPIRV-Tools; by default, conda-forge's")

if(WEFT_SPIRV AND NOT WEFT_SPIRV_PREFIX)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/toolchain spirv OUTPUT_VARIABLE WEFT_SPIRV_PREFIX
                  OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
  if(failed)
    message(WARNING "Khronos's translator could not be installed, so this build takes no SPIR-V.")
    set(WEFT_SPIRV OFF)
  endif()
endif()

if(WEFT_SPIRV)
  set(where NO_CACHE REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
            HINTS ${WEFT_SPIRV_PREFIX}/lib PATH_SUFFIXES ${CMAKE_LIBRARY_ARCHITECTURE})
  find_library(WEFT_SPIRV_TRANSLATOR_LIBRARY libLLVMSPIRVLib.so.22.1 ${where})
  find_library(WEFT_SPIRV_TOOLS_LIBRARY libSPIRV-Tools.so ${where})
endif()
