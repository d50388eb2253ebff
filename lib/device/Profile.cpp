#include "weft/device/Profile.h"

#include "weft/abi/Requests.h"
#include "weft/abi/SpirV.h"
#include "weft/api/Extensions.h"
#include "weft/process/Installation.h"
#include "weft/settings/Settings.h"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

namespace weft::device {
namespace {

constexpr std::string_view OwnFeatures[] = {
    // The API.
    "cl_khr_icd",
    "cl_khr_command_buffer",
    "cl_khr_command_buffer_mutable_dispatch",
    "cl_khr_create_command_queue",
    "cl_khr_device_uuid",
    "cl_khr_extended_versioning",
    "cl_khr_priority_hints",
    "cl_khr_suggested_local_work_size",
    "cl_khr_throttle_hints",
    "cl_ext_buffer_device_address",
    "cl_ext_immutable_memory_objects",
    "cl_intel_unified_shared_memory",
    // Types and arithmetic.
    "cl_khr_byte_addressable_store",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_extended_async_copies",
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    // Atomics.
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_ext_float_atomics",
    // Images.
    "cl_khr_3d_image_writes",
    "cl_khr_depth_images",
    "cl_khr_image2d_from_buffer",
    "cl_khr_srgb_image_writes",
    // Sub-groups.
    "cl_khr_subgroups",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_intel_required_subgroup_size",
    "cl_intel_subgroups",
    "cl_intel_subgroups_char",
    "cl_intel_subgroups_long",
    "cl_intel_subgroups_short",
    // The languages.
    "cl_ext_cxx_for_opencl",
    "cl_khr_kernel_clock",
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_device_enqueue",
    "__opencl_c_ext_fp16_global_atomic_add",
    "__opencl_c_ext_fp16_global_atomic_load_store",
    "__opencl_c_ext_fp16_global_atomic_min_max",
    "__opencl_c_ext_fp16_local_atomic_add",
    "__opencl_c_ext_fp16_local_atomic_load_store",
    "__opencl_c_ext_fp16_local_atomic_min_max",
    "__opencl_c_ext_fp32_global_atomic_add",
    "__opencl_c_ext_fp32_global_atomic_min_max",
    "__opencl_c_ext_fp32_local_atomic_add",
    "__opencl_c_ext_fp32_local_atomic_min_max",
    "__opencl_c_ext_fp64_global_atomic_add",
    "__opencl_c_ext_fp64_global_atomic_min_max",
    "__opencl_c_ext_fp64_local_atomic_add",
    "__opencl_c_ext_fp64_local_atomic_min_max",
    "__opencl_c_fp64",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_kernel_clock_scope_device",
    "__opencl_c_kernel_clock_scope_sub_group",
    "__opencl_c_kernel_clock_scope_work_group",
    "__opencl_c_pipes",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
};

/// Every device of OpenCL 3.0's full profile has these; the first is how the loader finds Weft.
bool isRequired(std::string_view Feature) {
  return Feature == "cl_khr_icd" || Feature == "cl_khr_byte_addressable_store" || Feature == "__opencl_c_int64" ||
         Feature.find("_int32_") != std::string_view::npos;
}

/// A feature whose name holds the first needs the second.
constexpr std::pair<std::string_view, std::string_view> Needs[] = {
    {"image", "__opencl_c_images"},
    {"3d_image_writes", "cl_khr_3d_image_writes"},
    {"3d_image_writes", "__opencl_c_3d_image_writes"},
    {"fp16", "cl_khr_fp16"},
    {"fp64", "cl_khr_fp64"},
    {"fp64", "__opencl_c_fp64"},
    {"subgroup", "__opencl_c_subgroups"},
    {"cl_intel_subgroups_", "cl_intel_subgroups"},
    {"cl_intel_spirv_subgroups", "cl_intel_subgroups"},
    {"spirv", "cl_khr_il_program"},
    {"__opencl_c_ext_fp", "cl_ext_float_atomics"},
    {"integer_dot_product", "cl_khr_integer_dot_product"},
    {"integer_dot_product", "__opencl_c_integer_dot_product_input_4x8bit_packed"},
    {"atomic_order_seq_cst", "__opencl_c_atomic_order_acq_rel"},
    {"atomic_scope_all_devices", "__opencl_c_atomic_scope_device"},
    {"command_buffer", "cl_khr_command_buffer"},
    {"kernel_clock", "cl_khr_kernel_clock"},
    {"pipes", "__opencl_c_generic_address_space"},
    {"device_enqueue", "__opencl_c_generic_address_space"},
    {"device_enqueue", "__opencl_c_program_scope_global_variables"},
    {"cxx_for_opencl", "__opencl_c_generic_address_space"},
};

constexpr char Nvidia[] = "cl_nv_device_attribute_query", Amd[] = "cl_amd_device_attribute_query";

constexpr VendorQuery VendorQueries[] = {
    {"compute_capability_major_nv", 0x4000, Nvidia},
    {"compute_capability_minor_nv", 0x4001, Nvidia},
    {"registers_per_block_nv", 0x4002, Nvidia},
    {"warp_size_nv", 0x4003, Nvidia},
    {"gpu_overlap_nv", 0x4004, Nvidia},
    {"kernel_exec_timeout_nv", 0x4005, Nvidia},
    {"integrated_memory_nv", 0x4006, Nvidia},
    {"async_engine_count_nv", 0x4007, Nvidia},
    {"pci_bus_id_nv", 0x4008, Nvidia},
    {"pci_slot_id_nv", 0x4009, Nvidia},
    {"pci_domain_id_nv", 0x400a, Nvidia},
    {"simd_per_compute_unit_amd", 0x4040, Amd},
    {"simd_width_amd", 0x4041, Amd},
    {"simd_instruction_width_amd", 0x4042, Amd},
    {"wavefront_width_amd", 0x4043, Amd},
    {"local_mem_size_per_compute_unit_amd", 0x4047, Amd},
    {"local_mem_banks_amd", 0x4048, Amd},
    {"gfxip_major_amd", 0x404a, Amd},
    {"gfxip_minor_amd", 0x404b, Amd},
};

} // namespace

std::span<const VendorQuery> vendorQueries() { return VendorQueries; }

void Profile::describeIn(abi::CompileRequest &Request) const {
  Request.Features = Features;
  Request.Habits = Compiler;
  for (const std::string &Feature : UnlistedFeatures)
    if (!has(Feature)) {
      Request.Features.push_back(Feature);
      Request.Habits.Macros.push_back({Feature});
    }
}

void Profile::keepOnly(std::span<const std::string> Listed) {
  std::erase_if(Features,
                [&](const std::string &Name) { return !isRequired(Name) && std::ranges::count(Listed, Name) == 0; });
  // Each need comes after those that could take its feature away.
  for (const auto &[Part, Needed] : Needs)
    if (!has(Needed))
      std::erase_if(Features, [Part](const std::string &Name) { return Name.find(Part) != std::string::npos; });
}

bool Profile::has(std::string_view Feature) const { return std::ranges::find(Features, Feature) != Features.end(); }

Profile ownProfile() {
  Profile Own;
  Own.Features.assign(std::begin(OwnFeatures), std::end(OwnFeatures));
  if (access(privateFile(abi::SpirVLibrary).c_str(), R_OK) == 0)
    std::ranges::move(abi::spirVFeatures(), std::back_inserter(Own.Features));
  return Own;
}

const Profile &profile() {
  static const Profile *const Chosen = [] {
    if (settings().Profile.empty())
      return new Profile(ownProfile());
    std::string Problem;
    std::optional<Profile> Loaded = loadProfile(settings().Profile, Problem);
    if (!Loaded)
      std::fprintf(stderr, "weft: %s\n", Problem.c_str());
    return new Profile(Loaded ? std::move(*Loaded) : ownProfile());
  }();
  return *Chosen;
}

bool profileIsUsable() { return settings().Profile.empty() || !profile().Name.empty(); }

uint32_t featureVersion(std::string_view Feature) {
  if (Feature.starts_with("__opencl_c_"))
    return CL_MAKE_VERSION(3, 0, 0);
  if (Feature == "cl_khr_integer_dot_product")
    return CL_MAKE_VERSION(2, 0, 0);
  if (Feature == "cl_intel_unified_shared_memory")
    return CL_MAKE_VERSION(1, 1, 0);
  if (Feature == "cl_khr_command_buffer")
    return api::CommandBufferRevision;
  if (Feature == "cl_khr_command_buffer_mutable_dispatch")
    return api::MutableDispatchRevision;
  if (Feature == "cl_ext_buffer_device_address")
    return CL_MAKE_VERSION(1, 0, 2);
  return CL_MAKE_VERSION(1, 0, 0);
}

} // namespace weft::device
