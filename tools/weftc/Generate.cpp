#include "Generate.h"

#include "weft/compiler/backend/Backend.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/debugging/Watches.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/lowering/Lowering.h"
#include "weft/compiler/pipeline/Pipeline.h"
#include "weft/compiler/target/Target.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

#include <chrono>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Without a handler, LLVM prints an error and exits.
class ErrorCollector : public DiagnosticHandler {
public:
  explicit ErrorCollector(std::string &Errors) : Out(Errors) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() == DS_Error) {
      DiagnosticPrinterRawOStream Printer(Out);
      Info.print(Printer);
      Out << '\n';
    }
    return true;
  }

private:
  raw_string_ostream Out;
};

Error list(const Module &M, std::string &Log) {
  raw_string_ostream(Log) << M;
  return Error::success();
}

/// One work-item at a time, so that a debugger stops for each.
Expected<BuiltEntry> buildDebugEntry(Function &Kernel, Job &Work, std::string &Log) {
  Module &M = *Kernel.getParent();
  Work.Wanted = {.Width = 1, .Inlining = Work.Wanted.Inlining, .Loops = {abi::LoopMode::Lanes}};
  Work.MayRestructure = false;
  const std::vector<WatchedVariable> Variables = insertWatches(Kernel);
  Expected<BuiltEntry> Built = buildEntry(Kernel, Work, Log);
  if (Built)
    resolveWatches(M, Variables);
  return Built;
}

template <class Step> auto timed(StringRef Name, const abi::GenerateRequest &Request, std::string &Log, Step Run) {
  const auto Start = std::chrono::steady_clock::now();
  auto Result = Run();
  const std::chrono::duration<double, std::milli> Taken = std::chrono::steady_clock::now() - Start;
  if (Request.TimePasses)
    Log += formatv("{0}: {1,-18} {2,10:f2} ms\n", Request.Kernel.Name, Name, Taken.count());
  return Result;
}

LoweringHooks hooksFor(const abi::GenerateRequest &Request) {
  if (Request.Key.Checks == 0)
    return {};
  return {[&](Function &F) { markForChecks(F, Request.Key.Checks); },
          [&](Function &Kernel) { insertChecks(Kernel, Request); }};
}

Error runStages(const abi::GenerateRequest &Request, LLVMContext &Context, abi::GenerateResult &Result);

/// The rivals stay those that the first attempt has found.
Error startOver(abi::GenerateRequest Request, LLVMContext &Context, abi::GenerateResult &Result) {
  std::vector<abi::Schedule> Rivals = std::move(Result.Description.Rivals);
  Request.Key.Wanted = Result.Description.Chosen;
  Request.Key.Wanted.Rank = 0;
  Request.ShowSchedules = false;
  Error Failure = runStages(Request, Context, Result);
  Result.Description.Rivals = std::move(Rivals);
  return Failure;
}

Error runStages(const abi::GenerateRequest &Request, LLVMContext &Context, abi::GenerateResult &Result) {
  Job Work(Request);
  LoweredKernel Lowered;
  const auto Lower = [&] { return lowerKernel(Request, Context, hooksFor(Request), *Work.Wanted.Inlining); };
  if (Error Failure = timed("lower", Request, Result.Log, Lower).moveInto(Lowered))
    return Failure;
  if (Request.Show == abi::Listing::LoweredIr)
    return list(*Lowered.Module, Result.Log);

  Function &Kernel = *Lowered.Kernel;
  BuiltEntry Built;
  if (Error Failure = (isForDebugging(Kernel) ? buildDebugEntry : buildEntry)(Kernel, Work, Result.Log).moveInto(Built))
    return Failure;
  Result.Description = std::move(Built.Description);
  if (Built.MustStartOver)
    return startOver(Request, Context, Result);
  if (Request.Show == abi::Listing::FinalIr)
    return list(*Lowered.Module, Result.Log);

  const Target &Cpu = Target::get(Request.Options);
  if (Request.Show != abi::Listing::None) {
    const std::string Assembly = emitAssembly(*Lowered.Module, Cpu);
    Result.Log += Request.Show == abi::Listing::Assembly ? Assembly : "";
    return Error::success();
  }
  Expected<MachineCode> Code =
      timed("machine-code", Request, Result.Log, [&] { return emitSharedObject(*Lowered.Module, Cpu); });
  if (!Code)
    return Code.takeError();
  Result.SharedObject = std::move(Code->SharedObject);
  Result.Description.StackBytes = Code->StackBytes;
  return Error::success();
}

} // namespace

abi::GenerateResult generate(const abi::GenerateRequest &Request) {
  std::string Errors;
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<ErrorCollector>(Errors));
  Context.setDiscardValueNames(Request.Show == abi::Listing::None && !Request.Explain);

  abi::GenerateResult Result;
  if (Error Failure = runStages(Request, Context, Result))
    Errors += toString(std::move(Failure)) + '\n';
  if (!Errors.empty())
    return {.Log = "error: kernel '" + Request.Kernel.Name + "': " + Errors};
  Result.Succeeded = true;
  return Result;
}

} // namespace weft::compiler
