#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace weft::abi {

/// Whether a device with these extensions and OpenCL C features has all of OpenCL 3.1. Any other is one of 3.0.
inline bool hasOpenCl31(std::span<const std::string> Features) {
  constexpr std::string_view Required[] = {"__opencl_c_subgroups",
                                           "cl_khr_device_uuid",
                                           "cl_khr_extended_bit_ops",
                                           "cl_khr_il_program",
                                           "cl_khr_integer_dot_product",
                                           "cl_khr_spirv_queries",
                                           "cl_khr_subgroup_extended_types",
                                           "cl_khr_subgroup_rotate",
                                           "cl_khr_subgroup_shuffle",
                                           "cl_khr_subgroup_shuffle_relative",
                                           "cl_khr_suggested_local_work_size"};
  return std::ranges::all_of(Required, [&](std::string_view Name) { return std::ranges::count(Features, Name) != 0; });
}

/// Marks the functions whose printf may have the lengths z and t.
inline constexpr char OpenCl31Attribute[] = "weft-opencl-3.1";

} // namespace weft::abi
