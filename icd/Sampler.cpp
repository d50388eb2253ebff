#include "InfoWriter.h"
#include "PropertyList.h"

#include "weft/device/Profile.h"
#include "weft/runtime/Sampler.h"

namespace weft {
namespace {

Context &contextWithImages(cl_context Handle) {
  Context &Owner = unwrap<Context>(Handle);
  require(device::profile().hasImages(), CL_INVALID_OPERATION, "the device has no images");
  return Owner;
}

cl_sampler createSampler(Context &Owner, uint64_t Normalized, uint64_t Addressing, uint64_t Filter,
                         std::vector<cl_sampler_properties> Given) {
  require(Normalized == CL_TRUE || Normalized == CL_FALSE, CL_INVALID_VALUE, "normalized_coords is not a Boolean");
  require(Addressing >= CL_ADDRESS_NONE && Addressing <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
          "the addressing mode is unknown");
  require(Filter == CL_FILTER_NEAREST || Filter == CL_FILTER_LINEAR, CL_INVALID_VALUE, "the filter mode is unknown");
  const Sampler::Modes Modes{Normalized == CL_TRUE, static_cast<cl_addressing_mode>(Addressing),
                             static_cast<cl_filter_mode>(Filter)};
  return publish(makeRef<Sampler>(Owner, Modes, std::move(Given)));
}

void querySampler(const Sampler &Subject, cl_sampler_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_SAMPLER_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_SAMPLER_CONTEXT: return Out.write<cl_context>(wrap(&Subject.context()));
  case CL_SAMPLER_NORMALIZED_COORDS: return Out.write<cl_bool>(Subject.modes().Normalized);
  case CL_SAMPLER_ADDRESSING_MODE: return Out.write<cl_addressing_mode>(Subject.modes().Addressing);
  case CL_SAMPLER_FILTER_MODE: return Out.write<cl_filter_mode>(Subject.modes().Filter);
  case CL_SAMPLER_PROPERTIES: return Out.writeArray<cl_sampler_properties>(Subject.properties());
  default: refuseQuery();
  }
}

} // namespace
} // namespace weft

using namespace weft;

cl_sampler clCreateSampler(cl_context Handle, cl_bool Normalized, cl_addressing_mode Addressing, cl_filter_mode Filter,
                           cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut,
                   [&] { return createSampler(contextWithImages(Handle), Normalized, Addressing, Filter, {}); });
}

cl_sampler clCreateSamplerWithProperties(cl_context Handle, const cl_sampler_properties *Properties, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] {
    Context &Owner = contextWithImages(Handle);
    cl_sampler_properties Normalized = CL_TRUE, Addressing = CL_ADDRESS_CLAMP, Filter = CL_FILTER_NEAREST;
    auto Given =
        readProperties(Properties, CL_INVALID_VALUE, [&](cl_sampler_properties Name, cl_sampler_properties Value) {
          switch (Name) {
          case CL_SAMPLER_NORMALIZED_COORDS: Normalized = Value; break;
          case CL_SAMPLER_ADDRESSING_MODE: Addressing = Value; break;
          case CL_SAMPLER_FILTER_MODE: Filter = Value; break;
          default: refuse(CL_INVALID_VALUE, "a sampler property is unknown");
          }
        });
    return createSampler(Owner, Normalized, Addressing, Filter, std::move(Given));
  });
}

cl_int clRetainSampler(cl_sampler Handle) { return retainHandle<Sampler>(Handle); }

cl_int clReleaseSampler(cl_sampler Handle) { return releaseHandle<Sampler>(Handle); }

cl_int clGetSamplerInfo(cl_sampler Handle, cl_sampler_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { querySampler(unwrap<Sampler>(Handle), Name, {Room, Value, SizeOut}); });
}
