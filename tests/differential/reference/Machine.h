// Runs a scalar kernel with a fibre for each work-item.
#pragma once

#include "Case.h"
#include "reference/Intrinsic.h"
#include "reference/Memory.h"

namespace weft::differential {

using WorkItemEntry = void (*)(const char *Arguments);

enum class Order : uint8_t { Forward, Backward, BackwardWithinGroups };

/// Throws UndefinedCase. A work-item that has returned is not waited for at a barrier, as on the device;
/// the result says whether that happened.
bool runWorkItems(WorkItemEntry Entry, const char *Arguments, const Range &Items, uint32_t SubGroupSize, Order Turns,
                  Memory &Regions);

/// What the instrumented kernel calls, on behalf of the running work-item.
namespace hooks {
uint64_t intrinsic(const Intrinsic *Call, uint64_t Value, uint64_t Selector);
void access(const char *Address, uint64_t Size, uint64_t Kind);
void require(uint64_t Holds, const char *Fault);
} // namespace hooks

} // namespace weft::differential
