#include "OpenMp.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <memory>
#include <new>
#include <set>
#include <string>

namespace weft {
namespace {

using Places = std::vector<std::vector<unsigned>>;

/// A question starts a runtime that has not started yet, so none is asked without cause.
bool bindingIsAskedFor() {
  constexpr const char *Variables[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::ranges::any_of(Variables, [](const char *Name) { return std::getenv(Name) != nullptr; });
}

/// By name, since Python's packages load their own copies, renamed and out of the global scope.
std::vector<std::string> loadedRuntimes() {
  std::vector<std::string> Paths;
  const auto Add = [](dl_phdr_info *Object, size_t, void *Into) {
    try {
      if (std::strstr(basename(Object->dlpi_name), "omp"))
        static_cast<std::vector<std::string> *>(Into)->emplace_back(Object->dlpi_name);
      return 0;
    } catch (const std::bad_alloc &) {
      return 1;
    }
  };
  dl_iterate_phdr(Add, &Paths);
  return Paths;
}

Places placesOf(const std::string &Runtime) {
  const std::unique_ptr<void, int (*)(void *)> Library(dlopen(Runtime.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose);
  const auto Find = [&](const char *Name) { return Library ? dlsym(Library.get(), Name) : nullptr; };
  auto *const CountPlaces = reinterpret_cast<int (*)()>(Find("omp_get_num_places"));
  auto *const CountCpus = reinterpret_cast<int (*)(int)>(Find("omp_get_place_num_procs"));
  auto *const ListCpus = reinterpret_cast<void (*)(int, unsigned *)>(Find("omp_get_place_proc_ids"));
  if (!CountPlaces || !CountCpus || !ListCpus) {
    dlerror(); // The host should not find our failure there.
    return {};
  }
  Places All(CountPlaces());
  for (int Place = 0; std::vector<unsigned> &Cpus : All) {
    Cpus.resize(CountCpus(Place));
    ListCpus(Place++, Cpus.data());
    std::ranges::sort(Cpus);
  }
  return All;
}

} // namespace

std::vector<unsigned> cpusBeforeOpenMpBinding(const std::vector<unsigned> &Bound) {
  if (!bindingIsAskedFor())
    return Bound;
  std::set<unsigned> Given(Bound.begin(), Bound.end());
  for (const std::string &Runtime : loadedRuntimes())
    if (const Places All = placesOf(Runtime); std::ranges::find(All, Bound) != All.end())
      for (const std::vector<unsigned> &Cpus : All)
        Given.insert(Cpus.begin(), Cpus.end());
  return {Given.begin(), Given.end()};
}

} // namespace weft
