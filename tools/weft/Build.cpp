#include "Build.h"

#include "Failure.h"
#include "WholeFile.h"
#include "weft/build/Compiler.h"
#include "weft/build/HostCode.h"
#include "weft/build/ProgramBinary.h"
#include "weft/device/Profile.h"
#include "weft/settings/Semantics.h"
#include "weft/settings/Settings.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

namespace weft::cli {
namespace {

using abi::ArgumentDescription;
using abi::ArgumentKind;
using abi::KernelDescription;

// What is assumed of images and samplers that --fix does not name.
constexpr uint64_t UsualImageFormat = CL_RGBA << 16U | CL_FLOAT;
constexpr uint64_t UsualSampler = 0x12; // CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST

[[noreturn]] void refuse(const std::string &Reason) { throw Failure(Reason, ExitCode::BadUsage); }

/// The shell has split the words, and the compiler will split them again.
std::string quoted(const std::string &Word) {
  if (!Word.empty() && Word.find_first_of(" \t\r\n\"'\\") == std::string::npos)
    return Word;
  std::string Result = "\"";
  for (const char C : Word)
    (C == '"' || C == '\\' ? Result += '\\' : Result) += C;
  return Result + '"';
}

abi::CompileRequest requestFor(const BuildCommand &Command) {
  std::vector<std::string> Files, Options;
  bool IsValue = false;
  for (const std::string &Word : Command.Words) {
    if (IsValue || (Word.size() > 1 && Word[0] == '-'))
      Options.push_back(quoted(Word));
    else
      Files.push_back(Word);
    IsValue = !IsValue && (Word == "-D" || Word == "-I" || Word == "-U");
  }
  if (Files.size() != 1)
    refuse("give one file to build: OpenCL C, or SPIR-V");

  abi::CompileRequest Request{.Source = {Files[0] == "-" ? "<stdin>" : Files[0], readFile(Files[0])},
                              .Options = fmt::format("{}", fmt::join(Options, " ")),
                              .Link = true};
  device::profile().describeIn(Request);
  if (Files[0].ends_with(".spv") || Request.Source.Text.starts_with("\x03\x02\x23\x07"))
    Request.Input = abi::Language::SpirV;
  return Request;
}

uint64_t parseFixedValue(const std::string &Text, const ArgumentDescription &Argument) {
  char *End = nullptr;
  errno = 0;
  const uint64_t Value = std::strtoull(Text.c_str(), &End, 0);
  if (Text.empty() || *End != '\0' || errno != 0)
    refuse(fmt::format("--fix: '{}' is not an integer", Text));
  return Argument.Size < sizeof Value ? Value & ((uint64_t{1} << 8 * Argument.Size) - 1) : Value;
}

/// Takes from Unused what it applies.
std::vector<abi::FixedArgument> fixedArguments(const BuildCommand &Command, const KernelDescription &Kernel,
                                               std::vector<std::string> &Unused) {
  std::vector<abi::FixedArgument> Result;
  for (uint32_t Index = 0; Index < Kernel.Arguments.size(); ++Index) {
    const ArgumentDescription &Argument = Kernel.Arguments[Index];
    std::optional<uint64_t> Value;
    if (Argument.Kind == ArgumentKind::Image || Argument.Kind == ArgumentKind::Sampler)
      Value = Argument.Kind == ArgumentKind::Image ? UsualImageFormat : UsualSampler;
    else if (!Argument.IsInteger)
      continue;
    for (const std::string &Fix : Command.Fixed)
      if (Fix.starts_with(Argument.Name + '=') || Fix.starts_with(std::to_string(Index) + '=')) {
        Value = parseFixedValue(Fix.substr(Fix.find('=') + 1), Argument);
        std::erase(Unused, Fix);
      }
    if (Value)
      Result.push_back({Index, *Value});
  }
  return Result;
}

std::array<uint32_t, 3> padded(const std::vector<uint32_t> &Sizes) {
  if (Sizes.size() > 3)
    refuse("a size has at most three dimensions");
  std::array<uint32_t, 3> Result{1, 1, 1};
  std::copy(Sizes.begin(), Sizes.end(), Result.begin());
  return Result;
}

abi::VariantKey commonKey(const BuildCommand &Command) {
  abi::VariantKey Key = Command.Key;
  if (!Command.LocalSize.empty())
    Key.Facts.LocalSize = padded(Command.LocalSize);
  if (!Command.GlobalSize.empty()) {
    Key.Facts.ShortExtent = padded(Command.GlobalSize);
    for (uint32_t &Extent : Key.Facts.ShortExtent)
      Extent = Extent < abi::ShortExtentLimit ? Extent : 0;
  }
  Key.Effort = Command.Hot ? abi::Tier::Hot : abi::Tier::First;
  Key.Facts.ZeroOffset = Command.Hot;
  Key.Meaning = processSemantics();
  Key.Meaning.RunsInWarps = device::profile().RunsInWarps && !Key.Meaning.isRepeatable();
  Key.Checks = settings().Checks;
  return Key;
}

/// Those that kernels enqueue, and those that construct and destroy the program's variables.
std::vector<KernelDescription> unlistedKernels(const abi::ProgramDescription &Program) {
  std::vector<KernelDescription> Result = Program.Blocks;
  if (Program.HasInitializer)
    Result.push_back({.Name = abi::InitializerKernel});
  if (Program.HasDestructors)
    Result.push_back({.Name = abi::FinalizerKernel});
  return Result;
}

void generateKernels(const BuildCommand &Command, const build::Module &Program) {
  std::vector<abi::GenerateRequest> Requests;
  std::vector<std::string> Unused = Command.Fixed;
  const abi::CodeOptions Options = settings().Cpu ? build::codeOptionsFor(*settings().Cpu) : build::hostCodeOptions();
  for (const KernelDescription &Kernel : Program.description().Kernels) {
    if (!Command.Kernel.empty() && Kernel.Name != Command.Kernel)
      continue;
    Requests.push_back({"", Kernel, commonKey(Command), Options, Command.Explain, Command.Show, Command.ShowSchedules,
                        Command.TimePasses, Command.DumpAfter});
    Requests.back().Key.FixedArguments = fixedArguments(Command, Kernel, Unused);
  }
  if (Command.Kernel.empty())
    for (const KernelDescription &Kernel : unlistedKernels(Program.description()))
      Requests.push_back({"", Kernel, {.Meaning = processSemantics()}, Options});
  if (Requests.empty() && !Command.Kernel.empty())
    refuse(fmt::format("the program has no kernel named '{}'", Command.Kernel));
  if (!Unused.empty())
    refuse(fmt::format("--fix {}: no integer, image or sampler argument has that name or index", Unused[0]));

  for (abi::GenerateRequest Request : Requests) {
    Request.Bitcode = Program.portable().Bitcode;
    if (Request.Show == abi::Listing::None && abi::isForeign(Options.Instructions))
      Request.Show = abi::Listing::Unseen;
    const abi::GenerateResult Result = build::askCompiler(Request, build::Urgency::Soon);
    fmt::print(Result.Succeeded ? stdout : stderr, "{}", Result.Log);
    if (!Result.Succeeded)
      throw Failure("the build failed");
  }
}

/// The explanation goes by source line.
std::shared_ptr<const build::Module> withLineTables(abi::CompileRequest Request) {
  Request.Options.insert(0, "-gline-tables-only ");
  build::BuildOutcome Outcome = build::compile(std::move(Request));
  if (!Outcome.Result)
    throw Failure(Outcome.Log);
  return std::move(Outcome.Result);
}

} // namespace

void buildProgram(const BuildCommand &Command) {
  const abi::CompileRequest Request = requestFor(Command);
  const build::BuildOutcome Outcome = build::compile(Request);
  fmt::print(stderr, "{}", Outcome.Log);
  if (Outcome.Status == abi::BuildStatus::InvalidOptions)
    refuse("the build options are not valid");
  if (!Outcome.Result)
    throw Failure("the build failed");
  generateKernels(Command, Command.Explain ? *withLineTables(Request) : *Outcome.Result);
  if (!Command.Output.empty())
    writeFile(Command.Output, build::encodeProgramBinary(Outcome.Result->portable()));
}

} // namespace weft::cli
