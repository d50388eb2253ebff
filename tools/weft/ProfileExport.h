#pragma once

#include <string>

namespace weft::cli {

struct ExportCommand {
  std::string Device; ///< Its number in the list, or part of its name. Empty if there is only one besides Weft.
  std::string Output = "-";
};

/// `weft profile export`: writes the profile under which Weft stands in for a device that the loader offers.
void exportProfile(const ExportCommand &Command);

void listProfiles();

} // namespace weft::cli
