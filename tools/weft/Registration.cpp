#include "Registration.h"

#include "Failure.h"
#include "WholeFile.h"
#include "weft/process/Installation.h"

#include <fmt/format.h>

#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

std::string icdFileIn(const std::string &Folder) { return Folder + "/weft.icd"; }

void requireWritable(const std::string &Folder) {
  std::error_code Error;
  fs::create_directories(Folder, Error);
  if (access(Folder.c_str(), W_OK) != 0)
    throw Failure(fmt::format("cannot write to {}; run this as root, or use `weft run` or `weft env`, which need no "
                              "registration",
                              Folder));
}

void warnIfPrivate(const fs::path &Library) {
  for (fs::path Folder = Library.parent_path(); Folder.has_relative_path(); Folder = Folder.parent_path())
    if ((fs::status(Folder).permissions() & fs::perms::others_exec) == fs::perms::none) {
      fmt::print(stderr, "weft: other users cannot enter {}, so they will not see Weft\n", Folder.string());
      return;
    }
}

} // namespace

std::string existingDriverPath() {
  std::string Path = installationPrefix() + "/lib/libweft.so";
  if (!fs::exists(Path))
    throw Failure(Path + " is missing; keep bin, lib and libexec together");
  return Path;
}

std::optional<std::string> registeredDriver(const std::string &Folder) {
  if (access(icdFileIn(Folder).c_str(), R_OK) != 0)
    return std::nullopt;
  const std::string Text = readFile(icdFileIn(Folder));
  return Text.substr(0, Text.find_first_of("\r\n"));
}

void registerDriver(const std::string &Folder) {
  const std::string Library = existingDriverPath();
  umask(S_IWGRP | S_IWOTH); // Every user's loader reads the file.
  requireWritable(Folder);
  writeFile(icdFileIn(Folder), Library + '\n');
  fmt::print("Registered {} in {}\n", Library, icdFileIn(Folder));
  warnIfPrivate(Library);
}

void unregisterDriver(const std::string &Folder) {
  if (!fs::exists(fs::symlink_status(icdFileIn(Folder)))) {
    fmt::print("Weft is not registered in {}\n", Folder);
    return;
  }
  requireWritable(Folder);
  fs::remove(icdFileIn(Folder));
  fmt::print("Removed {}\n", icdFileIn(Folder));
}

} // namespace weft::cli
