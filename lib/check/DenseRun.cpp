#include "DenseRun.h"

#include <cstring>

namespace weft::check {
namespace {

constexpr unsigned Step = 4;
using Stamps = uint64_t __attribute__((vector_size(Step * sizeof(uint64_t))));

/// Other threads may use the same cells. No vector access tears an aligned word.
#ifdef __x86_64__
[[gnu::target("avx2")]]
#endif
[[gnu::no_sanitize("thread")]] unsigned stampInVectors(const DenseRun Run) {
  Stamps Own = Run.FirstStamp + (Stamps{0, 1, 2, 3} << Run.ItemBit);
  unsigned Done = 0;
  for (; Done + Step <= Run.Count; Done += Step, Own += uint64_t{Step} << Run.ItemBit) {
    Stamps Old, Other{};
    std::memcpy(&Old, Run.Own + Done, sizeof Old);
    if (Run.Other)
      std::memcpy(&Other, Run.Other + Done, sizeof Other);
    const auto IsPast =
        (Old - Run.GroupStart < Run.EpochsBefore) | (Old < Run.Base) | ((Old ^ Own) >> Run.ItemBit == 0);
    auto IsFine =
        (Other - Run.GroupStart < Run.EpochsBefore) | (Other < Run.Base) | ((Other ^ Own) >> Run.ItemBit == 0);
    Stamps New = Own;
    if (Run.Values) {
      Stamps Hashes;
      std::memcpy(&Hashes, Run.Values + Done, sizeof Hashes);
      hashInPlace(Hashes);
      New |= Hashes;
      IsFine &= IsPast;
    } else {
      const Stamps Difference = (Old ^ Own) >> Run.CrowdBit << Run.CrowdBit;
      const auto IsCrowd = (Difference == Run.WholeGroup) | (Old >= Run.SeveralGroups);
      New = IsPast ? Own : IsCrowd ? Old : Own | Run.WholeGroup | (Old >> Run.SiteBit & Run.SiteMask);
      IsFine &= IsPast | IsCrowd | (Difference == 0);
    }
    if ((IsFine[0] & IsFine[1] & IsFine[2] & IsFine[3]) == 0)
      break;
    // A cell that is left alone stays shared between the threads' caches.
    if (const Stamps Change = New ^ Old; (Change[0] | Change[1] | Change[2] | Change[3]) != 0)
      std::memcpy(Run.Own + Done, &New, sizeof New);
  }
  return Done;
}

} // namespace

unsigned stampDenseRun(const DenseRun &Run) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2"))
    return 0;
#endif
  return stampInVectors(Run);
}

} // namespace weft::check
