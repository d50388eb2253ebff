#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft::bench {

struct Driver {
  std::string Name;
  std::string Library;                                        ///< As an .icd file names it.
  std::vector<std::pair<std::string, std::string>> Variables; ///< For its workers' environment.
  double ExtraWarmUpSeconds = 0;
};

/// The Weft that this program belongs to, and then those of the .icd files, or folders of them, at Places. With no
/// places given, those that the ICD loader would find.
std::vector<Driver> findDrivers(std::vector<std::filesystem::path> Places);

} // namespace weft::bench
