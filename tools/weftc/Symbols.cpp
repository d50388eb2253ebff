#include "Symbols.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

using namespace llvm;

namespace weft::compiler {

abi::SymbolResult symbolize(const abi::SymbolRequest &Request) {
  symbolize::LLVMSymbolizer Reader;
  abi::SymbolResult Result;
  for (const auto &[Module, Address] : Request.Addresses) {
    std::vector<abi::SourceFrame> &Frames = Result.Frames.emplace_back();
    const DIInliningInfo Found =
        expectedToOptional(Reader.symbolizeInlinedCode(Module, {Address})).value_or(DIInliningInfo());
    for (uint32_t Depth = 0; Depth < Found.getNumberOfFrames(); ++Depth) {
      const DILineInfo &Each = Found.getFrame(Depth);
      Frames.push_back({Each.Line != 0 ? Each.FileName : Module, Each.Line, Each.Column,
                        Each.FunctionName == DILineInfo::BadString ? "" : Each.FunctionName});
    }
  }
  return Result;
}

} // namespace weft::compiler
