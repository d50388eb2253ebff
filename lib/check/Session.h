#pragma once

#include "Coverage.h"
#include "Incident.h"
#include "Scopes.h"
#include "Shadows.h"
#include "Traces.h"

#include <atomic>
#include <mutex>

namespace weft::check {

/// One launch of checked code.
struct Session {
  Session(const build::Variant &Code, const Arguments &Given, const device::NdRange &Range, const abi::Launch &Record,
          host::Step *Command)
      : Code(Code), Table(*Code.Checks), Given(Given), Shape(Range), Memory(Table, Given, Record),
        Cells(Table, Memory, Shape), Host(Table, Given, Memory, Command) {}

  const build::Variant &Code;
  const abi::CheckTable &Table;
  const Arguments &Given;
  const Geometry Shape;
  Objects Memory;
  Shadows Cells;
  Traces Host;

  std::atomic<bool> IsStopped{false}; ///< A group has gone on and on with faults, so no more are started.
  std::atomic<bool> IsOutOfMemory{false};
  std::mutex Lock;
  Incidents Found;
  Footprints Touched;
  ScopeDetector Scopes;
  Counts Covered;
};

} // namespace weft::check
