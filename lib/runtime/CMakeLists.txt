find_package(nlohmann_json REQUIRED)

add_library(weft-runtime STATIC
  Backing.cpp
  BlockPool.cpp
  CallbackThread.cpp
  CheckedArguments.cpp
  Command.cpp
  CommandBuffer.cpp
  Contest.cpp
  Context.cpp
  Deadline.cpp
  Device.cpp
  DeviceQueue.cpp
  Duel.cpp
  Error.cpp
  Event.cpp
  Executable.cpp
  FarArguments.cpp
  Habits.cpp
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
  Pacing.cpp
  ParentLaunch.cpp
  Pipe.cpp
  PrintFormat.cpp
  Printer.cpp
  Program.cpp
  Queue.cpp
  Race.cpp
  Reservation.cpp
  Services.cpp
  SharedMemory.cpp
  Statistics.cpp
  SubGroupSize.cpp
  Trace.cpp
  VariantFamily.cpp)
set_target_properties(weft-runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(weft-runtime PUBLIC weft-build weft-check weft-device PRIVATE nlohmann_json::nlohmann_json)
