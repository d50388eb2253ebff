#include "Fuzzer.h"
#include "weft/settings/Table.h"

void weft::fuzz(std::string_view Input) {
  for (const SettingRow &Row : settingTable()) {
    const std::string Whole(Input), Named = std::string(Row.Variable) + '=' + Whole;
    const char *Environment[] = {Whole.c_str(), Named.c_str(), nullptr};
    std::vector<SettingProblem> Problems;
    parseSettings(Environment, Problems);
    expect(Problems.size() <= 2);
  }
}
