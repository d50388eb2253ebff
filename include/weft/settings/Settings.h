// The WEFT_* environment variables. lib/settings/Table.cpp has a row for each.
#pragma once

#include "weft/abi/Checks.h"
#include "weft/abi/Variant.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// When a kernel gets a variant that is specialised on its launches.
enum class Specialization : uint8_t { Never, Hot, Always };

/// What WEFT_FAIL can make fail.
enum class Fallible : uint8_t { Allocation, Build, Launch, Execution };

/// Those of one kind in a process are counted from 1.
struct ForcedFailure {
  Fallible What;
  uint64_t First;
  uint64_t Last;
};

struct Settings {
  uint32_t Threads = 0; ///< 0 for one on each allowed CPU.
  std::optional<abi::InstructionSet> Cpu;
  std::optional<abi::Processor> Tuning;
  uint32_t VectorWidth = 0; ///< 0 lets the compiler choose.
  abi::Schedule ForcedSchedule;
  bool VerifyPasses = false;
  std::string DisabledRules;
  Specialization Specialize = Specialization::Hot;
  bool Reference = false;
  std::optional<abi::Semantics> Variation;
  std::optional<uint32_t> ShuffleSeed;
  bool SeedWasDrawn = false;
  bool Sycl = false;
  std::string Profile; ///< The name of a shipped profile, or the path of a file.
  bool AsVendor = false;
  std::vector<ForcedFailure> Failures;
  uint32_t Devices = 1;
  bool Log = false;
  std::string TraceFile;
  bool Stats = false;
  uint32_t Checks = 0; ///< See abi/Checks.h.
  std::string CheckLog;
  std::string Suppressions; ///< The path of a file.
  std::string Baseline;
  std::string CoverageLog;
  std::string Tally;
  uint32_t KernelSeconds = 0;          ///< 0 for no limit.
  std::string CacheDirectory;          ///< Empty for the usual place.
  uint64_t CacheBytes = 512ULL << 20U; ///< 0 turns the cache off.
  std::string BuildOptions;
  uint32_t BuildSeconds = 600;
  uint64_t BuildMemoryBytes = 1280ULL << 20U;
  std::optional<uint32_t> BuildNoticeSeconds;

  /// What is compiled into kernels: abi::VariantKey::Checks.
  uint32_t probes() const { return Checks | (CoverageLog.empty() ? 0 : abi::bitOf(abi::Check::Coverage)); }
};

/// This process's settings, read from the environment on first use. Each unknown or bad one is reported on standard
/// error then, and leaves the default in place.
const Settings &settings();

/// Tells standard error how to repeat a shuffled run.
void announceSeed(uint32_t Seed);

} // namespace weft
