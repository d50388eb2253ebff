#pragma once

#include "weft/device/PrivateSums.h"
#include "weft/device/Stretches.h"
#include "weft/runtime/Kernel.h"
#include "weft/runtime/Queue.h"

namespace weft {

namespace check {
struct Arguments;
} // namespace check

class Pacing;

/// One launch of a kernel. A copy of the arguments and the list of their memory objects lie right after it.
class alignas(abi::MemoryAlignment) LaunchCommand final : public Command {
public:
  /// Takes a range that is not empty, and a kernel whose arguments are all set and within the device's limits. Blocks
  /// until there is code to run, so that a failure to generate it is the call's own error.
  static Ref<LaunchCommand> create(Queue &Target, const Kernel &Launched, const device::NdRange &Whole);

  LaunchCommand(const Kernel &Launched, std::shared_ptr<Executable> Program, VariantFamily &Variants,
                const device::NdRange &Whole);
  ~LaunchCommand() override { dropMemory(); }

  /// For abi::Launch::ServiceState.
  void setServiceState(void *State) { ServiceState = State; }
  void declare(check::host::Step &Own, bool IsBlocking) override;

private:
  void execute() override;
  void releaseResources() override;
  void describe(TraceSpan &Span) const override;

  std::byte *arguments() { return reinterpret_cast<std::byte *>(this + 1); }
  std::span<MemoryObject *> memory();
  void dropMemory();
  /// Empty unless the argument is a buffer object.
  std::span<std::byte> bufferOf(uint32_t Argument);
  std::vector<device::SummedBuffer> summedBuffers(const abi::VariantDescription &Variant);
  /// Whether it changes nothing but its memory objects.
  bool isRepeatable() const;
  void runWatched();
  void runOnce();
  LaunchFacts gatherFacts();
  std::vector<BufferContents> gatherContents(const LaunchFacts &Facts);
  VariantFamily::Choice ifFit(const VariantFamily::Choice &Chosen);
  device::Stretches makeCutter(uint64_t LeastGroups);
  void runPart(const VariantFamily::Choice &Chosen, const device::Stretch &Part, abi::Launch &Record,
               uint64_t Expected);
  void runWhole(const VariantFamily::Choice &Chosen, abi::Launch &Record, uint64_t Expected);
  void runOnTrial(VariantFamily::Choice Challenger, const Pacing &Pace, abi::Launch &Record, uint64_t Expected);
  void runInStretches(VariantFamily::Choice Chosen, VariantFamily::Occasion Now, const Pacing &Pace,
                      abi::Launch &Record);

  std::shared_ptr<Executable> Linked;
  VariantFamily *Family;
  device::NdRange Range;
  std::shared_ptr<check::Arguments> Checked; ///< Null unless the code has checks.
  std::unique_ptr<std::string> LastCode;     ///< What a trace calls it.
  uint64_t LocalArgumentBytes = 0;
  void *ServiceState = nullptr;
  uint32_t MemoryOffset; ///< From arguments().
  uint32_t MemoryCount = 0;
  bool ReachesOtherMemory;
};

} // namespace weft
