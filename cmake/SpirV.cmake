# Khronos's translator is optional. weftc runs it from its own folder, and the device has an IL only while it is there.
if(NOT EXISTS "${WEFT_SPIRV_TRANSLATOR}")
  unset(WEFT_SPIRV_TRANSLATOR CACHE) # It may have been removed since the last time.
endif()
find_program(WEFT_SPIRV_TRANSLATOR NAMES llvm-spirv-19 llvm-spirv-15)

set(WEFT_SPIRV_TRANSLATOR_VERSION 0)
file(REMOVE ${WEFT_PRIVATE_DIR}/llvm-spirv)
if(WEFT_SPIRV_TRANSLATOR)
  execute_process(COMMAND ${WEFT_SPIRV_TRANSLATOR} --version OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE ".*LLVM version ([0-9]+).*" "\\1" WEFT_SPIRV_TRANSLATOR_VERSION "${banner}")
  file(CREATE_LINK ${WEFT_SPIRV_TRANSLATOR} ${WEFT_PRIVATE_DIR}/llvm-spirv SYMBOLIC)
endif()
