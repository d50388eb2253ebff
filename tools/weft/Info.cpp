#include "Info.h"

#include "Failure.h"
#include "Registration.h"
#include "SelfTest.h"
#include "weft/abi/SpirV.h"
#include "weft/build/Cache.h"
#include "weft/build/HostCode.h"
#include "weft/device/Machine.h"
#include "weft/device/Placement.h"
#include "weft/process/Installation.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <set>

namespace weft::cli {
namespace {

using Json = nlohmann::ordered_json;

/// Sentences that say what is wrong and what to do about it.
using Advice = std::vector<std::string>;

template <class T> Json orNull(const std::optional<T> &Value) { return Value ? Json(*Value) : Json(); }

Json describeDevice(cl_device_id Device, Advice &Notes) {
  const std::string Il = deviceText(Device, CL_DEVICE_IL_VERSION);
  if (Il.empty() && !std::filesystem::exists(privateFile(abi::SpirVLibrary)))
    Notes.emplace_back("This Weft was built without SPIR-V, so SYCL does not run on it.");
  return {{"name", deviceText(Device, CL_DEVICE_NAME)},
          {"version", deviceText(Device, CL_DEVICE_VERSION)},
          {"instruction_set", abi::factsOf(build::hostCodeOptions().Instructions).Name},
          {"compute_units", deviceValue<cl_uint>(Device, CL_DEVICE_MAX_COMPUTE_UNITS)},
          {"memory_bytes", deviceValue<cl_ulong>(Device, CL_DEVICE_GLOBAL_MEM_SIZE)},
          {"spirv", Il.empty() ? Json() : Json(Il)}};
}

size_t countDomains(device::Domain Kind) {
  const std::vector<uint32_t> &OfWorker = device::placement().Domains[static_cast<size_t>(Kind)];
  std::set<uint32_t> Distinct(OfWorker.begin(), OfWorker.end());
  Distinct.erase(device::Placement::None);
  return Distinct.size();
}

/// The first version of cgroups spells "no limit" as a number near 2^63.
std::optional<uint64_t> memoryLimit() {
  const std::optional<uint64_t> Limit = device::cgroupMemoryBytes();
  return Limit < uint64_t{1} << 62U ? Limit : std::nullopt;
}

Json describeTopology() {
  return {{"workers", device::workerBudget().Count},       {"pinned", device::workerBudget().Pinned},
          {"cpus_of_workers", device::placement().Cpus},   {"numa_nodes", countDomains(device::Domain::Numa)},
          {"l3_caches", countDomains(device::Domain::L3)}, {"last_cache_bytes", device::lastLevelCacheBytes()},
          {"cgroup_cpus", orNull(device::cgroupCpus())},   {"cgroup_memory_bytes", orNull(memoryLimit())}};
}

Json describeCache(Advice &Notes) {
  const build::Cache &Cache = build::Cache::ofProcess();
  const std::string Problem = Cache.diagnose();
  if (!Problem.empty())
    Notes.push_back(fmt::format("Every run compiles anew, because {}. Set WEFT_CACHE_DIR to a folder of your own, and "
                                "WEFT_CACHE_SIZE above 0.",
                                Problem));
  const build::CacheUsage Usage = Cache.usage();
  return {{"folder", Cache.folder()}, {"usable", Problem.empty()}, {"programs", Usage.Programs},
          {"kernels", Usage.Kernels}, {"used_bytes", Usage.Bytes}, {"limit_bytes", Cache.limit()}};
}

Json describeRegistration(Advice &Notes) {
  const std::optional<std::string> Registered = registeredDriver(SystemVendorsFolder);
  const bool HasLoader = dlopen("libOpenCL.so.1", RTLD_LAZY) != nullptr;
  const std::vector<cl_platform_id> Platforms = HasLoader ? loaderPlatforms() : std::vector<cl_platform_id>();
  std::vector<std::string> Names(Platforms.size());
  std::transform(Platforms.begin(), Platforms.end(), Names.begin(), platformName);

  const bool Visible = std::find(Platforms.begin(), Platforms.end(), weftPlatform()) != Platforms.end();
  if (!HasLoader)
    Notes.emplace_back("No OpenCL loader is installed. Start programs with `weft run`, which brings one.");
  else if (!Visible && std::getenv("OCL_ICD_VENDORS"))
    Notes.emplace_back("OCL_ICD_VENDORS hides this Weft from programs. Unset it, or start them with `weft run`.");
  else if (!Visible && Registered)
    Notes.push_back(fmt::format("The registered Weft, {}, is not this one. Run `weft register` as root.", *Registered));
  else if (!Visible)
    Notes.emplace_back("Programs do not see Weft yet. Start them with `weft run`, or run `weft register` as root.");
  return {{"registered", orNull(Registered)}, {"loader", HasLoader}, {"platforms", Names}, {"visible", Visible}};
}

bool passesSelfTest(cl_device_id Device, Advice &Notes) {
  try {
    runSelfTest(Device);
    return true;
  } catch (const Failure &Reason) {
    Notes.push_back(fmt::format("In the self-test, {}\nCheck that {} is complete and that /proc is mounted.",
                                Reason.what(), privateFile("")));
    return false;
  }
}

std::string asText(const std::string &Key, const Json &Value) {
  if (Value.is_null() || (Value.is_array() && Value.empty()))
    return "none";
  if (Value.is_boolean())
    return Value.get<bool>() ? "yes" : "no";
  if (Key.ends_with("_bytes"))
    return fmt::format("{:.1f} MiB", Value.get<double>() / (1 << 20));
  return Value.is_string() ? Value.get<std::string>() : Value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void printAsText(const Json &Section, size_t Indent) {
  for (const auto &Item : Section.items()) {
    std::string Label = Item.key().substr(0, Item.key().rfind("_bytes"));
    std::replace(Label.begin(), Label.end(), '_', ' ');
    Label.insert(0, Indent, ' ');
    if (Item.value().is_object()) {
      fmt::print("{}\n", Label);
      printAsText(Item.value(), Indent + 2);
    } else {
      fmt::print("{:<20}{}\n", Label, asText(Item.key(), Item.value()));
    }
  }
}

} // namespace

void printInfo(bool AsJson) {
  if (const std::string Problem = build::diagnoseProcessor(); !Problem.empty())
    throw Failure("the driver offers no device: " + Problem);
  const std::vector<cl_device_id> Devices = devicesOf(weftPlatform());
  if (Devices.empty())
    throw Failure("the driver offers no device");
  Advice Notes;
  Json Report{{"release", WEFT_RELEASE}, {"installation", installationPrefix()}};
  Report["device"] = describeDevice(Devices[0], Notes);
  Report["topology"] = describeTopology();
  Report["cache"] = describeCache(Notes);
  Report["registration"] = describeRegistration(Notes);
  const bool Passed = passesSelfTest(Devices[0], Notes);
  Report["self_test"] = Passed ? "passed" : "failed";

  if (AsJson) {
    Report["advice"] = Notes;
    fmt::print("{}\n", Report.dump(2, ' ', false, Json::error_handler_t::replace));
  } else {
    printAsText(Report, 0);
    for (const std::string &Note : Notes)
      fmt::print("\n{}\n", Note);
  }
  if (!Passed)
    throw Failure("the self-test failed");
}

} // namespace weft::cli
