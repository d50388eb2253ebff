// Runs one stage of the compiler on a lowered kernel in LLVM's text form, with no optimisation before it.
#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;
using namespace weft::compiler;

int main(int Count, char **Words) {
  enum Stage { Shapes, GroupShapes, Regions };
  const cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("FILE.ll"));
  const cl::opt<std::string> Name("kernel", cl::Required, cl::desc("The function to take"));
  const cl::opt<unsigned> Width("width", cl::init(8), cl::desc("Work-items in a vector"));
  const cl::opt<Stage> Print("print", cl::Required,
                             cl::values(clEnumValN(Shapes, "shapes", "How values differ among lanes"),
                                        clEnumValN(GroupShapes, "group-shapes", "How values differ in a group"),
                                        clEnumValN(Regions, "regions", "The code between barriers")));
  cl::ParseCommandLineOptions(Count, Words);

  LLVMContext Context;
  SMDiagnostic Problem(Path, SourceMgr::DK_Error, "no such function");
  const std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
  if (!M || !M->getFunction(Name)) {
    Problem.print(Words[0], errs());
    return 1;
  }
  const weft::abi::GenerateRequest Request;
  Job Work(Request);
  Work.Cpu.adopt(*M);
  Passes Run(Work);
  Function &Kernel = passQueriesAsParameters(*M->getFunction(Name), Work);
  Run.normalize(Kernel);
  const Packing Lanes{.Width = Width};
  if (Print == Regions) {
    for (const Region &Each : cutAtBarriers(Kernel, {Lanes}, Run, Work).Regions) {
      outs() << Each.Body->getName() << '\n';
      for (const BasicBlock &Block : *Each.Body)
        outs() << Block;
    }
    return 0;
  }
  const Structure Graph(Kernel);
  (Print == Shapes ? ShapeAnalysis(Graph, Lanes) : ShapeAnalysis(Graph)).print(outs());
  return 0;
}
