#pragma once

#include <nlohmann/json.hpp>

#include <fstream>
#include <string>
#include <vector>

namespace weft::test {

/// The details of the spans of that name, in order. Gives none while the file is being written.
inline std::vector<std::string> tracedDetails(const std::string &Path, const std::string &Name) {
  std::vector<std::string> Details;
  for (const nlohmann::json &Entry : nlohmann::json::parse(std::ifstream(Path), nullptr, false))
    if (Entry.at("name") == Name)
      Details.push_back(Entry.at("args").at("detail"));
  return Details;
}

} // namespace weft::test
