#include "weft/runtime/ParentLaunch.h"

#include "LaunchTree.h"

#include "weft/runtime/DeviceQueue.h"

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
  Tree.runDescendants(team());
}

void ParentLaunch::releaseResources() {
  Root = {};
  Parent = {};
}

} // namespace weft
