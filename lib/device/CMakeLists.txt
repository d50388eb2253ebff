find_package(PkgConfig REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.5)

add_library(weft-profile STATIC Profile.cpp)
target_link_libraries(weft-profile PUBLIC weft-settings PRIVATE weft-build)

add_library(weft-device STATIC
  Allocation.cpp
  Futex.cpp
  Groups.cpp
  Job.cpp
  Launcher.cpp
  Machine.cpp
  ParallelFor.cpp
  Placement.cpp
  Pool.cpp
  ProcessorX86.cpp
  Scheduler.cpp
  Transfer.cpp)
target_link_libraries(weft-device PUBLIC weft-process weft-profile weft-settings PRIVATE PkgConfig::HWLOC)
set_target_properties(weft-device weft-profile PROPERTIES POSITION_INDEPENDENT_CODE ON)
