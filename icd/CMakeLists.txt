include(QueryNames.cmake)

add_library(weft-icd MODULE
  Boundary.cpp
  BufferCommands.cpp
  CommandBuffer.cpp
  Context.cpp
  Device.cpp
  DeviceInfo.cpp
  Dispatch.cpp
  Enqueue.cpp
  Enumeration.cpp
  ErrorNames.cpp
  Event.cpp
  GlobalVariables.cpp
  Image.cpp
  ImageCommands.cpp
  InfoWriter.cpp
  Kernel.cpp
  KernelGroups.cpp
  Launch.cpp
  Memory.cpp
  MemoryChecks.cpp
  MutableDispatch.cpp
  Pipe.cpp
  Platform.cpp
  Program.cpp
  QueryNames.cpp
  Queue.cpp
  Recording.cpp
  Sampler.cpp
  Svm.cpp
  Usm.cpp)
set_target_properties(weft-icd PROPERTIES OUTPUT_NAME weft LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_source_files_properties(DeviceInfo.cpp Platform.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
target_include_directories(weft-icd PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(weft-icd PRIVATE weft-runtime)
# It keeps its C++ runtime to itself, calls its own entry points and not the loader's, and stays loaded for its threads.
target_link_options(weft-icd PRIVATE ${WEFT_PRIVATE_CXX_RUNTIME}
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-Bsymbolic,--gc-sections,--as-needed,-z,nodelete)
add_dependencies(weft-icd weftc)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/weft.icd CONTENT "$<TARGET_FILE:weft-icd>\n")
