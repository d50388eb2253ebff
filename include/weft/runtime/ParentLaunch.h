#pragma once

#include "weft/runtime/LaunchCommand.h"

namespace weft {

/// A launch of a kernel that enqueues others. It ends when all its descendants have.
class ParentLaunch final : public Command {
public:
  /// Takes what LaunchCommand::create does.
  ParentLaunch(Queue &Target, const Kernel &Launched, const device::NdRange &Whole);

private:
  void declare(check::host::Step &Own, bool IsBlocking) override { Root->declare(Own, IsBlocking); }
  void execute() override;
  void releaseResources() override;

  Ref<LaunchCommand> Root;
  Ref<Kernel> Parent; ///< A clone, which keeps the program from being built again.
  uint64_t DefaultQueue = 0;
};

} // namespace weft
