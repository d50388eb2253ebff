# The target weft-hwloc. Where there is a static hwloc, Weft holds a private copy: it then loads sooner, needs no further
# package, and shares no state with the hwloc of a host such as MPI.
find_package(PkgConfig REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc>=2.5)
find_library(WEFT_STATIC_hwloc libhwloc.a HINTS ${HWLOC_LIBDIR})
if(NOT WEFT_STATIC_hwloc)
  message(WARNING "There is no libhwloc.a. The shared hwloc may load its plugins into programs that use Weft.")
  add_library(weft-hwloc ALIAS PkgConfig::HWLOC)
  return()
endif()

# HwlocStandIns.cpp defines what these become.
set(renamed dlopen getenv program_invocation_name stderr stdout udev_new udev_unref udev_device_get_property_value
            udev_device_new_from_subsystem_sysname udev_device_unref)
set(flags)
foreach(symbol IN LISTS renamed)
  list(APPEND flags --redefine-sym=${symbol}=weft_hwloc_${symbol})
endforeach()
set(archive ${PROJECT_BINARY_DIR}/libweft-hwloc-private.a)
execute_process(COMMAND ${CMAKE_OBJCOPY} --preserve-dates ${flags} ${WEFT_STATIC_hwloc} ${archive}
                COMMAND_ERROR_IS_FATAL ANY)

add_library(weft-hwloc-stand-ins STATIC HwlocStandIns.cpp)
set_target_properties(weft-hwloc-stand-ins PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(weft-hwloc INTERFACE)
target_include_directories(weft-hwloc SYSTEM INTERFACE ${HWLOC_INCLUDE_DIRS})
target_link_libraries(weft-hwloc INTERFACE ${archive} weft-hwloc-stand-ins m)
