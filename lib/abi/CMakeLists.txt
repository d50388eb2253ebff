add_library(weft-abi STATIC Channel.cpp Schedule.cpp SpirVModule.cpp SpirVSupport.cpp)
set_target_properties(weft-abi PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(SpirVSupport.cpp PROPERTIES COMPILE_DEFINITIONS
                            WEFT_SPIRV_TRANSLATOR_VERSION=${WEFT_SPIRV_TRANSLATOR_VERSION})
