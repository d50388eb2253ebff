#include "StackUse.h"

#include <llvm/Object/ELF.h>
#include <llvm/Support/DataExtractor.h>

using namespace llvm;

namespace weft::compiler {

uint64_t stackBytesOf(StringRef Object) {
  // A frame's size leaves out the return address, the red zone and what aligning the frame skips.
  constexpr uint64_t UncountedBytes = 256;
  const auto File = cantFail(object::ELF64LEFile::create(Object));
  uint64_t Total = 0;
  for (const auto &Section : cantFail(File.sections())) {
    if (cantFail(File.getSectionName(Section)) != ".stack_sizes")
      continue;
    const DataExtractor Entries(cantFail(File.getSectionContents(Section)), /*IsLittleEndian=*/true, sizeof(uint64_t));
    for (uint64_t Next = 0; Entries.isValidOffsetForAddress(Next);) {
      Entries.getAddress(&Next);
      Total += Entries.getULEB128(&Next) + UncountedBytes;
    }
  }
  return Total;
}

} // namespace weft::compiler
