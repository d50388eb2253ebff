#include "Fuzzer.h"
#include "weft/abi/SpirV.h"

void weft::fuzz(std::string_view Input) {
  if (const std::optional<abi::SpirVModule> Module = abi::SpirVModule::read(Input))
    for (const abi::SpirVModule::Constant &Constant : Module->Constants)
      expect(Constant.Position < Module->Words.size());
}
