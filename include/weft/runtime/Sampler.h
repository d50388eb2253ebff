#pragma once

#include "weft/runtime/Context.h"

namespace weft {

class Sampler final : public ContextObject {
public:
  static constexpr ObjectKind Kind = ObjectKind::Sampler;

  struct Modes {
    bool Normalized = true;
    cl_addressing_mode Addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode Filter = CL_FILTER_NEAREST;
  };

  Sampler(Context &Owner, Modes Chosen, std::vector<cl_sampler_properties> Given)
      : ContextObject(Kind, Owner), Own(Chosen), Properties(std::move(Given)) {}

  const Modes &modes() const { return Own; }
  const std::vector<cl_sampler_properties> &properties() const { return Properties; }

  /// As OpenCL C spells it, where CLK_ADDRESS_* count in twos in the API's order.
  uint64_t kernelFlags() const {
    constexpr uint64_t Nearest = 0x10, Linear = 0x20;
    return (Own.Normalized ? 1 : 0) | 2 * (Own.Addressing - CL_ADDRESS_NONE) |
           (Own.Filter == CL_FILTER_LINEAR ? Linear : Nearest);
  }

private:
  Modes Own;
  std::vector<cl_sampler_properties> Properties;
};

} // namespace weft
