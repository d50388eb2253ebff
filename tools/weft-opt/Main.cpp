// Runs passes of the compiler on a lowered kernel in LLVM's text form, and prints the result.
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/pipeline/Pipeline.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;
using namespace weft;
using namespace weft::compiler;

namespace {

/// Pointers are taken for buffers of their address space.
abi::KernelDescription describe(const Function &Kernel) {
  using Kind = abi::ArgumentKind;
  constexpr Kind Kinds[] = {Kind::Value, Kind::GlobalPointer, Kind::ConstantPointer, Kind::LocalPointer, Kind::Value};
  abi::KernelDescription Result{.Name = Kernel.getName().str()};
  for (const Argument &Parameter : Kernel.args()) {
    const unsigned Space = Parameter.getType()->isPointerTy() ? Parameter.getType()->getPointerAddressSpace() : 0;
    Result.Arguments.push_back({.Kind = Kinds[Space % std::size(Kinds)], .Offset = 8 * Parameter.getArgNo()});
  }
  return Result;
}

} // namespace

int main(int Count, char **Words) {
  enum Output { Code, Shapes, GroupShapes };
  const cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("FILE.ll"));
  const cl::opt<std::string> Name("kernel", cl::Required, cl::desc("The function to take; the others are routines"));
  const cl::list<std::string> Sequence("passes", cl::CommaSeparated, cl::desc("The passes to run, in order"));
  const cl::opt<std::string> Wanted("schedule", cl::init("width=8"), cl::desc("The choices to make"));
  const cl::opt<bool> Hot("hot", cl::desc("With the budget of the hot tier"));
  const cl::opt<bool> Times("time", cl::desc("Print the time of each pass"));
  const cl::opt<Output> Print("print", cl::init(Code),
                              cl::values(clEnumValN(Code, "ir", "The module"),
                                         clEnumValN(Shapes, "shapes", "How values differ among lanes"),
                                         clEnumValN(GroupShapes, "group-shapes", "How values differ in a group")));
  cl::ParseCommandLineOptions(Count, Words, "The passes, each of which is verified:\n" + describePasses());

  LLVMContext Context;
  SMDiagnostic Problem(Path, SourceMgr::DK_Error, "no such function, or no such schedule");
  const std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
  const std::optional<abi::Schedule> Choices = abi::parseSchedule(Wanted);
  if (!M || !M->getFunction(Name) || !Choices) {
    Problem.print(Words[0], errs());
    return 1;
  }
  for (Function *F : definedFunctions(*M))
    if (F->getName() != Name)
      markRoutine(*F, abi::LoopMode::Lanes);
  const abi::GenerateRequest Request{.Kernel = describe(*M->getFunction(Name)),
                                     .Key = {.Effort = Hot ? abi::Tier::Hot : abi::Tier::First, .Wanted = *Choices},
                                     .Options = {.Instructions = abi::InstructionSet::Avx2, .VerifyPasses = true},
                                     .TimePasses = Times};
  Job Work(Request);
  std::string Log;
  if (Error Fault = runPasses(Sequence, *M->getFunction(Name), Work, Log).takeError()) {
    errs() << "error: " << toString(std::move(Fault)) << '\n';
    return 1;
  }
  outs() << Log;
  if (Print == Code || !M->getFunction(Name)) {
    // Parameters are left out, as each function has dozens for the queries.
    for (const Function *F : definedFunctions(*M)) {
      outs() << *F->getReturnType() << " @" << F->getName() << '\n';
      for (const BasicBlock &Block : *F)
        outs() << Block;
    }
    return 0;
  }
  const Structure Graph(*M->getFunction(Name));
  (Print == Shapes ? ShapeAnalysis(Graph, {.Width = Choices->Width.value_or(1)}) : ShapeAnalysis(Graph)).print(outs());
  return 0;
}
