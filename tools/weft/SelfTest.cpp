#include "SelfTest.h"

#include "Failure.h"
#include "Workbench.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace weft::cli {
namespace {

/// Needs the compiler, a barrier and the math library. A source that reads the time is never cached.
constexpr char Source[] = R"(
  constant char built[] = __TIME__;
  kernel void k(global float *out) {
    local float tile[16];
    tile[get_local_id(0)] = atan((float)get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
  })";
constexpr size_t Items = 4096;

} // namespace

void runSelfTest(cl_device_id Device) {
  Workbench Bench(Device);
  Bench.build(Source);
  const size_t Group = deviceValue<size_t>(Device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 16 ? 16 : 1;
  const std::vector<cl_int> Bits = Bench.run(Items, Group, Items);
  for (size_t I = 0; I < Items; ++I)
    if (const auto Result = std::bit_cast<float>(Bits[I]);
        !(std::abs(Result - std::atan(static_cast<double>(I ^ (Group - 1)))) < 1e-6))
      throw Failure(fmt::format("work-item {} gave the wrong result {}", I, Result));
}

} // namespace weft::cli
