find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
foreach(kernel IN LISTS kernels)
  cmake_path(GET kernel STEM name)
  file(READ ${kernel} text)
  string(APPEND kernel_entries "{\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
configure_file(KernelSources.cpp.in KernelSources.cpp @ONLY)

add_executable(weft-bench
  Catalog.cpp
  Chart.cpp
  Device.cpp
  Drivers.cpp
  Json.cpp
  Machine.cpp
  Main.cpp
  Native${WEFT_ARCHITECTURE}.cpp
  Peak${WEFT_ARCHITECTURE}.cpp
  Results.cpp
  Runner.cpp
  Sweep.cpp
  Table.cpp
  Worker.cpp
  workloads/Cryptography.cpp
  workloads/Graphs.cpp
  workloads/Latency.cpp
  workloads/Learning.cpp
  workloads/Signal.cpp
  workloads/Simulation.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/KernelSources.cpp)
target_include_directories(weft-bench PRIVATE .)
target_link_libraries(weft-bench PRIVATE weft-process CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json OpenCL::OpenCL)
set_source_files_properties(Peak${WEFT_ARCHITECTURE}.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")
set_source_files_properties(NativeX86.cpp PROPERTIES COMPILE_OPTIONS "-O2;-mavx2;-mfma")
# A driver that brings a newer C++ runtime than the system's can load it only if none is loaded yet.
target_link_options(weft-bench PRIVATE -static-libstdc++ -static-libgcc)
