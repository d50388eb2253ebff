// Nothing is run: a program is built whose kernels' names hold the answers.
#include "Macros.h"

#include "weft/capture/Options.h"
#include "weft/process/ForkSafe.h"

#include <algorithm>
#include <memory>
#include <set>

namespace weft::recorder {
namespace {

constexpr char VersionMacro[] = "__OPENCL_C_VERSION__";

/// By the device and the probe's text and options: the names of the kernels.
struct Answers {
  std::map<std::tuple<cl_device_id, std::string, std::string>, std::string> To;

  void forgetParent() {}
};

bool isWordCharacter(unsigned char C) { return std::isalnum(C) != 0 || C == '_'; }

bool mayBePredefined(std::string_view Name) {
  const auto HasPrefix = [&](std::initializer_list<std::string_view> Prefixes) {
    return std::ranges::any_of(Prefixes, [&](std::string_view Prefix) { return Name.starts_with(Prefix); });
  };
  // What stands for a place or takes arguments cannot be asked for, and the library's own words must stay.
  return HasPrefix({"_", "cl_", "CL_", "FP_FAST_", "POCL_"}) &&
         !HasPrefix(
             {"__has_", "__is_", "__LINE__", "__FILE__", "__COUNTER__", "__VA_", "_Pragma", "__kernel", "__cplusplus"});
}

void addTestedNames(std::string_view Text, std::set<std::string> &Into) {
  for (size_t At = 0; (At = Text.find('#', At)) != std::string::npos;) {
    At = std::min(Text.find_first_not_of(" \t", At + 1), Text.size());
    if (!Text.substr(At).starts_with("if") && !Text.substr(At).starts_with("elif"))
      continue;
    for (bool Continues = false; At < Text.size() && (Text[At] != '\n' || Continues);) {
      const size_t Length = std::find_if_not(Text.begin() + At, Text.end(), isWordCharacter) - Text.begin() - At;
      if (mayBePredefined(Text.substr(At, Length)))
        Into.emplace(Text.substr(At, Length));
      Continues = Text[At] == '\\' || (Continues && Text[At] == '\r');
      At += std::max<size_t>(Length, 1);
    }
  }
}

/// A kernel `is_N_VALUE` for each name that is defined. Values that are no single word do not build.
std::string probeOf(const std::set<std::string> &Names, bool WithValues) {
  std::string Text =
      "#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)\n__kernel void none(__global int *p) {}\n";
  size_t Index = 0;
  for (const std::string &Name : Names) {
    Text += "#ifdef " + Name + "\n__kernel void JOIN(is_" + std::to_string(Index++) + "_, ";
    Text += WithValues || Name == VersionMacro ? Name : "1";
    Text += ")(__global int *p) {}\n#endif\n";
  }
  return Text;
}

/// Empty if it does not build.
std::string kernelNames(cl_program Beside, cl_device_id Device, const std::string &Text, const std::string &Options) {
  const std::tuple Key(Device, Text, Options);
  if (const ForkSafe<Answers> Known; Known->To.contains(Key))
    return Known->To[Key];
  const Driver &Vendor = driverOf(Beside);
  const char *Start = Text.c_str();
  const std::unique_ptr<_cl_program, cl_int (*)(cl_program)> Probe(
      Vendor.clCreateProgramWithSource(ask<cl_context>(Vendor.clGetProgramInfo, CL_PROGRAM_CONTEXT, Beside), 1, &Start,
                                       nullptr, nullptr),
      Vendor.clReleaseProgram);
  const bool Builds =
      Probe && Vendor.clBuildProgram(Probe.get(), 1, &Device, Options.c_str(), nullptr, nullptr) == CL_SUCCESS;
  const std::string Names =
      Builds ? ';' + askText(Vendor.clGetProgramInfo, CL_PROGRAM_KERNEL_NAMES, Probe.get()) + ';' : "";
  return ForkSafe<Answers>()->To[Key] = Names;
}

} // namespace

void addMacros(capture::Unit &Source, cl_program Handle, cl_device_id Device) {
  std::set<std::string> Names;
  addTestedNames(Source.Text, Names);
  for (const capture::Header &File : Source.Headers)
    addTestedNames(File.Text, Names);
  std::string Options;
  for (const std::string &Option : capture::splitOptions(Source.Options)) {
    if (Option.starts_with("-cl-"))
      Options += Option + ' ';
    if (const size_t Start = Option.find_first_not_of(" \"", 2);
        (Option.starts_with("-D") || Option.starts_with("-U")) && Start != std::string::npos)
      Names.erase({Option.begin() + Start, std::find_if_not(Option.begin() + Start, Option.end(), isWordCharacter)});
  }
  std::set<std::string> Asked = Names;
  Asked.insert(VersionMacro);
  std::string Kernels = kernelNames(Handle, Device, probeOf(Asked, true), Options);
  if (Kernels.empty())
    Kernels = kernelNames(Handle, Device, probeOf(Asked, false), Options);
  if (Kernels.empty())
    return;
  size_t Index = 0;
  for (const std::string &Name : Asked) {
    const std::string Prefix = ";is_" + std::to_string(Index++) + '_';
    std::optional<std::string> Value;
    if (const size_t At = Kernels.find(Prefix); At != std::string::npos)
      Value = Kernels.substr(At + Prefix.size(), Kernels.find(';', At + 1) - At - Prefix.size());
    if (Name == VersionMacro)
      Source.Version = std::strtoul(Value.value_or("").c_str(), nullptr, 10);
    if (Names.contains(Name))
      Source.Macros.push_back({Name, Value});
  }
}

} // namespace weft::recorder
