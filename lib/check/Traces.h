#pragma once

#include "ByteRanges.h"
#include "Objects.h"
#include "weft/check/Finding.h"

#include <map>

namespace weft::check {

namespace host {
struct Storage;
} // namespace host

/// By object, and by the way in which it is touched.
using Footprints = std::map<std::pair<uint32_t, abi::Touch>, ByteRanges>;

/// Ties a launch to the host's checks: says which of its accesses to global memory they need, and hands those over.
class Traces {
public:
  struct OfObject {
    std::shared_ptr<host::Storage> Where;
    uint8_t *Shadow = nullptr; ///< Unless null, writes are to be marked here. It stands for the object's first byte.
    bool IsTraced = false;     ///< Its footprints are wanted.
    bool IsWriteOnly = false;
  };

  /// Adds what it needs to the objects' bounds. Own is null where the host is not watched.
  Traces(const abi::CheckTable &Table, const Arguments &Given, Objects &Memory, host::Step *Own);

  std::vector<OfObject> ByObject;

  /// Reports a finding of `unwritten`, whose read was of the object Origin.
  void reportUse(const Finding &Found, uint32_t Origin) const;
  /// The same for a store to the object Target, which is reported only if its bytes ever reach the host.
  void noteSpread(const Finding &Found, uint32_t Origin, uint32_t Target, bool IsComputed) const;
  void finish(Footprints Taken) const;

private:
  void connect(uint32_t Object, bool AllAreTraced);
  bool mayBreakRestrict(uint32_t First, uint32_t Second) const;
  void checkRestrict(const Footprints &Taken) const;

  const abi::CheckTable &Table;
  const Arguments &Given;
  Objects &Memory;
  host::Step *Own;
};

} // namespace weft::check
