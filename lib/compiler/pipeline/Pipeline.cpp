// Runs passes, and shows, times and verifies what they do.
#include "weft/compiler/pipeline/Pipeline.h"

#include "PassTable.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>

#include <chrono>

using namespace llvm;

namespace weft::compiler {
namespace {

Expected<const Pass *> passNamed(StringRef Name) {
  const Pass *Found = find_if(passTable(), [&](const Pass &Each) { return Each.Name == Name; });
  if (Found == passTable().end())
    return createStringError("there is no pass '" + Name + "'; these are the passes:\n" + describePasses());
  return Found;
}

/// The module's debugging information holds the frames of regions and routines only once they have been widened.
Error verify(const Module &M, const Pass &Last) {
  std::string Faults;
  raw_string_ostream Out(Faults);
  if (bool BrokenLines = false; verifyModule(M, &Out, &BrokenLines))
    return createStringError("internal error: the pass '" + Last.Name + "' made invalid code:\n" + Faults);
  return Error::success();
}

bool canRun(const Pass &Next, const Compilation &C, bool HasQueries) {
  switch (Next.Input) {
  case Pass::Needs::LoweredKernel: return C.Kernel && !HasQueries;
  case Pass::Needs::Kernel: return C.Kernel && HasQueries;
  case Pass::Needs::Regions: return !C.Regions.Regions.empty();
  case Pass::Needs::Anything: break;
  }
  return true;
}

void reportSchedules(Compilation &C, std::string &Log) {
  const Plan &Planned = C.Planned;
  abi::VariantDescription &Description = C.Result.Description;
  const size_t Rank = std::min<size_t>(C.Work.Wanted.Rank.value_or(0), Planned.Others.size());
  const size_t Rivals = std::min<size_t>(Planned.Rivals, C.Work.Effort.Rivals);
  Description.Chosen = (Rank == 0 ? Planned.Chosen : Planned.Others[Rank - 1]).Choices;
  for (const Candidate &Each : ArrayRef(Planned.Others).take_front(Rivals))
    Description.Rivals.push_back(Each.Choices);
  if (!C.Work.Request.ShowSchedules)
    return;
  const auto Show = [&](StringRef Role, const Candidate &Each) {
    Log += formatv("{0}: {1,-6} {2,10:f2} cycles  {3}\n", C.Work.Request.Kernel.Name, Role, Each.Cycles,
                   abi::toText(Each.Choices));
  };
  Show("chosen", Planned.Chosen);
  for (const auto [Index, Each] : enumerate(Planned.Others))
    Show(Index < Rivals ? "rival" : "other", Each);
}

Expected<BuiltEntry> run(ArrayRef<const Pass *> Sequence, Function &Kernel, Job &Work, std::string &Log) {
  const abi::GenerateRequest &Request = Work.Request;
  for (const std::string &Name : Request.DumpAfter)
    if (Error Unknown = Name == "all" ? Error::success() : passNamed(Name).takeError())
      return Unknown;
  Compilation C(Kernel, Work);
  bool HasQueries = false;
  for (const Pass *Next : Sequence) {
    if (!canRun(*Next, C, HasQueries))
      return createStringError("the pass '" + Next->Name + "' cannot run at this place");
    HasQueries |= Next->Input == Pass::Needs::LoweredKernel;
    const auto Start = std::chrono::steady_clock::now();
    Next->Run(C);
    const std::chrono::duration<double, std::milli> Taken = std::chrono::steady_clock::now() - Start;
    if (Request.TimePasses)
      Log += formatv("{0}: {1,-18} {2,10:f2} ms {3,9} instructions\n", Request.Kernel.Name, Next->Name, Taken.count(),
                     C.M.getInstructionCount());
    if (is_contained(Request.DumpAfter, Next->Name) || is_contained(Request.DumpAfter, "all"))
      raw_string_ostream(Log) << "; after " << Next->Name << '\n' << C.M;
    // LLVM's passes assume valid input, and a wrong result is worse than none. So widened code is always verified.
    if (Request.Options.VerifyPasses || Next->Input == Pass::Needs::Regions)
      if (Error Fault = verify(C.M, *Next))
        return Fault;
    if (C.Result.MustStartOver)
      break;
  }
  if (!C.Result.MustStartOver)
    offerWithoutRestructurings(C.Planned, Work);
  reportSchedules(C, Log);
  if (!C.Result.MustStartOver)
    Log += Work.explanation();
  return std::move(C.Result);
}

} // namespace

Expected<BuiltEntry> buildEntry(Function &Kernel, Job &Work, std::string &Log) {
  return run(SmallVector<const Pass *>(make_pointer_range(passTable())), Kernel, Work, Log);
}

Expected<BuiltEntry> runPasses(ArrayRef<std::string> Names, Function &Kernel, Job &Work, std::string &Log) {
  SmallVector<const Pass *> Sequence;
  for (const std::string &Name : Names)
    if (Error Unknown = passNamed(Name).moveInto(Sequence.emplace_back()))
      return Unknown;
  return run(Sequence, Kernel, Work, Log);
}

std::string describePasses() {
  std::string Text;
  for (const Pass &Each : passTable())
    Text += formatv("  {0,-18} {1}\n", Each.Name, Each.Purpose);
  return Text;
}

} // namespace weft::compiler
