find_package(nlohmann_json REQUIRED)

add_library(weft-runtime STATIC
  BlockPool.cpp
  CallbackThread.cpp
  CheckedArguments.cpp
  Command.cpp
  CommandBuffer.cpp
  Context.cpp
  Deadline.cpp
  Device.cpp
  DeviceQueue.cpp
  Error.cpp
  Event.cpp
  Executable.cpp
  FarArguments.cpp
  Image.cpp
  ImageFormat.cpp
  Kernel.cpp
  LaunchChecks.cpp
  LaunchCommand.cpp
  LaunchTree.cpp
  Mappings.cpp
  MemoryCommands.cpp
  MemoryObject.cpp
  Nesting.cpp
  Object.cpp
  ParentLaunch.cpp
  Pipe.cpp
  PrintFormat.cpp
  Printer.cpp
  Program.cpp
  Queue.cpp
  Services.cpp
  SharedMemory.cpp
  Statistics.cpp
  SubGroupSize.cpp
  Trace.cpp
  VariantFamily.cpp)
set_target_properties(weft-runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(weft-runtime PUBLIC weft-build weft-check weft-device PRIVATE nlohmann_json::nlohmann_json)
