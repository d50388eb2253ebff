// Works out the bound of every value that a capture's launches change, even where `weft compare` needs none. It fails
// if the reference lies outside one, and prints how wide they are.
//
//     survey-bounds CAPTURE [SECONDS FOR EACH LAUNCH]
#include "Admission.h"
#include "Causes.h"
#include "weft/capture/Log.h"

#include <CL/cl.h>

#include <algorithm>
#include <dlfcn.h>
#include <iostream>

using namespace weft;
using namespace weft::compare;

namespace {

cl_platform_id openWeft() {
  auto *Find =
      reinterpret_cast<void *(*)(const char *)>(dlsym(dlopen(WEFT_LIBRARY, RTLD_NOW), "clGetExtensionFunctionAddress"));
  cl_platform_id Platform = nullptr;
  reinterpret_cast<decltype(clGetPlatformIDs) *>(Find("clIcdGetPlatformIDsKHR"))(1, &Platform, nullptr);
  return Platform;
}

struct Survey {
  uint64_t Values = 0, Beyond = 0, Outside = 0;
  std::vector<uint64_t> Radii; ///< Of the floats.
};

Survey survey(Replayer &Replays, capture::Launch Run) {
  // What differs from the inputs has been stored.
  for (capture::Region &Memory : Run.Regions)
    Memory.After = Memory.Before;
  Replays.choose(Run);
  if (const ReplayResult Plain = Replays.run(); !Plain.Failure.empty() || Plain.HasVariables)
    throw bounds::NoBounds(Plain.HasVariables ? "it has variables" : Plain.Failure);
  const Differences Stored(Replays, {});
  const std::vector<Reordering> Effects = reorder(Replays, Stored);
  const bounds::Bounds All(
      poseProblem(Replays, freedomsOf(Run, Replays.store().readProgram(Run.Code)), Run.Local, Run.SubGroupSize),
      Replays.store());
  Survey Sum;
  Stored.scan([&](const Disagreement &At) {
    const Output &Of = Stored.outputs()[At.InOutput];
    const Bound Here(All, Of, At);
    ++Sum.Values;
    Sum.Beyond += Here.isBeyondJudging(At.Reference) ? 1 : 0;
    if (At.Reference.isFloat())
      Sum.Radii.push_back(Here.radius());
    if (!Here.admits(At.Reference) && Effects[At.InOutput] == Reordering::Nothing && Sum.Outside++ == 0)
      std::cout << Of.Name << '[' << At.Element << "] is " << At.Reference.text() << ", not from " << Here.Low.text()
                << " to " << Here.High.text() << '\n';
  });
  return Sum;
}

} // namespace

int main(int Count, char **Words) try {
  if (Count < 2)
    throw std::runtime_error("which capture?");
  const Options Chosen{.OpenWeft = openWeft, .Seconds = Count > 2 ? static_cast<uint32_t>(std::stoul(Words[2])) : 600};
  Replayer Replays(Words[1], Chosen);
  capture::LogReader Log(Words[1]);
  uint64_t Failures = 0;
  for (uint64_t Number = 1; const std::optional<capture::Launch> Run = Log.next(); ++Number) {
    if (!Run->Unrecorded.empty())
      continue;
    try {
      Survey Sum = survey(Replays, *Run);
      std::ranges::sort(Sum.Radii);
      std::cout << Number << ' ' << Run->Kernel << ": " << Sum.Values << " values, " << Sum.Beyond
                << " beyond judging, " << Sum.Outside << " outside, " << Sum.Radii.size() << " floats, median "
                << (Sum.Radii.empty() ? 0 : Sum.Radii[Sum.Radii.size() / 2]) << " ULP\n";
      Failures += Sum.Outside;
    } catch (const bounds::NoBounds &Error) {
      std::cout << Number << ' ' << Run->Kernel << ": no bounds: " << Error.what() << '\n';
      ++Failures;
    }
  }
  return Failures == 0 ? 0 : 1;
} catch (const std::exception &Error) {
  std::cerr << Error.what() << '\n';
  return 2;
}
