#include "weft/runtime/ParentLaunch.h"

#include "Deadline.h"
#include "LaunchTree.h"

#include "weft/runtime/DeviceQueue.h"
#include "weft/settings/Settings.h"

namespace weft {

ParentLaunch::ParentLaunch(Queue &Target, const Kernel &Launched, const device::NdRange &Whole)
    : Command(Cost::Substantial), Root(LaunchCommand::create(Target, Launched, Whole)), Parent(Launched.clone()) {
  if (const Ref<DeviceQueue> Default = DeviceQueue::defaultOf(Target.context(), Target.device()))
    DefaultQueue = Default->kernelValue();
}

void ParentLaunch::execute() {
  LaunchTree Tree(*this, *Parent, DefaultQueue);
  Tree.runRoot(*Root);
  markOwnWorkEnded();
  // Kernels that enqueue each other for ever may each be brief.
  std::optional<Deadline> Limit;
  if (settings().KernelSeconds != 0)
    Limit.emplace("what the kernel " + Parent->description().Name + " enqueued");
  Tree.runDescendants(team());
}

void ParentLaunch::releaseResources() {
  Root = {};
  Parent = {};
}

} // namespace weft
