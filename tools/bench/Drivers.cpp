#include "Drivers.h"

#include "weft/process/Installation.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace weft::bench {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> icdFilesAt(const fs::path &Place) {
  if (!fs::is_directory(Place))
    return {Place};
  std::vector<fs::path> Files;
  for (const fs::path &File : fs::directory_iterator(Place))
    if (File.extension() == ".icd")
      Files.push_back(File);
  std::ranges::sort(Files);
  return Files;
}

std::string libraryOf(const fs::path &IcdFile) {
  std::string Line;
  if (!std::getline(std::ifstream(IcdFile), Line))
    throw std::runtime_error("cannot read a library's name from " + IcdFile.string());
  return Line.substr(0, Line.find_last_not_of(" \t\r") + 1);
}

} // namespace

std::vector<Driver> findDrivers(std::vector<fs::path> Places) {
  const char *Chosen = std::getenv("OCL_ICD_VENDORS");
  if (const fs::path Usual = Chosen && *Chosen ? Chosen : "/etc/OpenCL/vendors"; Places.empty() && fs::exists(Usual))
    Places.push_back(Usual);

  std::vector<Driver> Drivers = {{"weft", installationPrefix() + "/lib/libweft.so"}};
  for (const fs::path &Place : Places)
    for (const fs::path &File : icdFilesAt(Place)) {
      Driver Found{File.stem(), libraryOf(File)};
      if (std::ranges::count(Drivers, Found.Library, &Driver::Library) != 0)
        continue;
      while (std::ranges::count(Drivers, Found.Name, &Driver::Name) != 0)
        Found.Name += '+';
      Drivers.push_back(std::move(Found));
    }
  return Drivers;
}

} // namespace weft::bench
