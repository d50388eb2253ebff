#include "weft/device/Profile.h"

#include "weft/abi/SpirV.h"
#include "weft/build/Installation.h"

#include <CL/cl.h>

#include <algorithm>
#include <unistd.h>

namespace weft::device {
namespace {

constexpr std::string_view OwnFeatures[] = {
    // The API.
    "cl_khr_icd",
    "cl_khr_create_command_queue",
    "cl_khr_device_uuid",
    "cl_khr_extended_versioning",
    "cl_khr_suggested_local_work_size",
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
    // Sub-groups. cl_khr_subgroups itself would promise independent forward progress.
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
    // OpenCL C.
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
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
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
};

} // namespace

bool Profile::has(std::string_view Feature) const { return std::ranges::find(Features, Feature) != Features.end(); }

Profile ownProfile() {
  Profile Own;
  Own.Features.assign(std::begin(OwnFeatures), std::end(OwnFeatures));
  if (access(build::privateFile(abi::SpirVTranslator).c_str(), X_OK) == 0)
    std::ranges::move(abi::spirVFeatures(), std::back_inserter(Own.Features));
  return Own;
}

const Profile &profile() {
  static const Profile *const Chosen = new Profile(ownProfile());
  return *Chosen;
}

uint32_t featureVersion(std::string_view Feature) {
  if (Feature.starts_with("__opencl_c_"))
    return CL_MAKE_VERSION(3, 0, 0);
  if (Feature == "cl_khr_integer_dot_product")
    return CL_MAKE_VERSION(2, 0, 0);
  if (Feature == "cl_intel_unified_shared_memory")
    return CL_MAKE_VERSION(1, 1, 0);
  return CL_MAKE_VERSION(1, 0, 0);
}

} // namespace weft::device
