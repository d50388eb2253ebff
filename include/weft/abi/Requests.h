// What the runtime asks of the compiler process, and the answers.
#pragma once

#include "weft/abi/Dialect.h"
#include "weft/abi/Program.h"
#include "weft/abi/Variant.h"

#include <cstdint>
#include <string>
#include <vector>

namespace weft::abi {

struct NamedSource {
  std::string Name;
  std::string Text;
};

struct SpecializationConstant {
  uint32_t Id = 0;
  std::string Bytes;
};

enum class Language : uint8_t { OpenClC, SpirV };

/// clCompileProgram, or with Link set clBuildProgram.
struct CompileRequest {
  Language Input = Language::OpenClC;
  NamedSource Source; ///< The name appears in diagnostics.
  std::vector<NamedSource> Headers;
  std::vector<SpecializationConstant> Constants;
  std::string Options;
  std::string WorkingDirectory;
  std::vector<std::string> Features; ///< The device's extensions and OpenCL C features, by name.
  bool Link = false;
  Dialect Habits;
};

/// The build option with which the driver asks for lines, their text and the names of variables.
inline constexpr char ChecksOption[] = "-gweft-checks";

struct LinkRequest {
  std::vector<PortableModule> Inputs;
  std::string Options;
};

/// A path that the preprocessor tried. A cached result holds only while each still gives the same.
struct FileDependency {
  std::string Path;
  bool Exists = false;
  std::string Contents;
};

enum class BuildStatus : uint8_t { Success, InvalidOptions, Failure };

struct BuildResult {
  BuildStatus Status = BuildStatus::Failure;
  std::string Log;
  PortableModule Module;
  std::vector<FileDependency> Dependencies;
  bool Cacheable = true; ///< Not where the source reads the date or the time.
};

/// A stage of a kernel, as text.
/// Unseen is assembly that is made and dropped, for code that cannot be linked here.
enum class Listing : uint8_t { None, LoweredIr, FinalIr, Assembly, Unseen };

struct GenerateRequest {
  std::string Bitcode; ///< Of an executable.
  KernelDescription Kernel;
  VariantKey Key;
  CodeOptions Options;
  bool Explain = false;
  Listing Show = Listing::None; ///< Appended to the log, in place of a shared object.

  // These add to the log too.
  bool ShowSchedules = false;
  bool TimePasses = false;
  std::vector<std::string> DumpAfter; ///< Names of passes, or "all".
};

struct GenerateResult {
  bool Succeeded = false;
  std::string Log; ///< Why it failed, or the explanation that was asked for.
  std::string SharedObject;
  VariantDescription Description;
};

} // namespace weft::abi
