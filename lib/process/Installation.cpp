#include "weft/process/Installation.h"

#include <climits>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace weft {
namespace {

/// The file that holds this code: libweft.so or a program.
std::string ownPath() {
  Dl_info Info;
  link_map *Map = nullptr;
  dladdr1(reinterpret_cast<void *>(&ownPath), &Info, reinterpret_cast<void **>(&Map), RTLD_DL_LINKMAP);
  if (Map->l_name[0] == '\0')
    return "/proc/self/exe";
  // The name may be relative to a folder that the host has since left; the origin never is.
  char Origin[PATH_MAX] = "";
  dlinfo(Map, RTLD_DI_ORIGIN, Origin);
  return std::string(Origin) + '/' + basename(Map->l_name);
}

std::string parentOf(const std::string &Path) { return Path.substr(0, Path.rfind('/')); }

} // namespace

const std::string &installationPrefix() {
  static const std::string *const Prefix = [] {
    const std::string Path = ownPath();
    char Resolved[PATH_MAX];
    return new std::string(parentOf(parentOf(realpath(Path.c_str(), Resolved) ? Resolved : Path)));
  }();
  return *Prefix;
}

std::string privateFile(std::string_view Name) { return (installationPrefix() + "/libexec/weft/").append(Name); }

} // namespace weft
