#include "Generate.h"

#include "weft/compiler/backend/Backend.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/debugging/Watches.h"
#include "weft/compiler/lowering/Lowering.h"
#include "weft/compiler/pipeline/Pipeline.h"
#include "weft/compiler/target/Target.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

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
Expected<abi::VariantDescription> buildDebugEntry(Function &Kernel, abi::GenerateRequest Request, std::string &Log) {
  Module &M = *Kernel.getParent();
  Request.Key.Wanted.Width = 1;
  const std::vector<WatchedVariable> Variables = insertWatches(Kernel);
  Expected<abi::VariantDescription> Description = buildEntry(Kernel, Request, Log);
  if (Description)
    resolveWatches(M, Variables);
  return Description;
}

LoweringHooks hooksFor(const abi::GenerateRequest &Request) {
  if (Request.Key.Checks == 0)
    return {};
  return {[&](Function &F) { markForChecks(F, Request.Key.Checks); },
          [&](Function &Kernel) { insertChecks(Kernel, Request); }};
}

Error runStages(const abi::GenerateRequest &Request, LLVMContext &Context, abi::GenerateResult &Result) {
  LoweredKernel Lowered;
  if (Error Failure = lowerKernel(Request, Context, hooksFor(Request)).moveInto(Lowered))
    return Failure;
  if (Request.Show == abi::Listing::LoweredIr)
    return list(*Lowered.Module, Result.Log);

  Function &Kernel = *Lowered.Kernel;
  Expected<abi::VariantDescription> Built =
      isForDebugging(Kernel) ? buildDebugEntry(Kernel, Request, Result.Log) : buildEntry(Kernel, Request, Result.Log);
  if (Error Failure = std::move(Built).moveInto(Result.Description))
    return Failure;
  if (Request.Show == abi::Listing::FinalIr)
    return list(*Lowered.Module, Result.Log);

  const Target &Cpu = Target::get(Request.Options);
  if (Request.Show != abi::Listing::None) {
    Result.Log += emitAssembly(*Lowered.Module, Cpu);
    return Error::success();
  }
  Expected<MachineCode> Code = emitSharedObject(*Lowered.Module, Cpu);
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
