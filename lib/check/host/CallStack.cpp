#include "CallStack.h"

#include "../Description.h"
#include "weft/abi/Sources.h"
#include "weft/build/Compiler.h"
#include "weft/process/ForkSafe.h"

#include <filesystem>
#include <link.h>
#include <span>
#include <unwind.h>

namespace weft::check::host {
namespace {

constexpr size_t MostAddresses = 24, MostFrames = 8;

struct KnownAddresses {
  void forgetParent() {}
  std::map<uint64_t, std::vector<Frame>> Frames;
};

/// Not by dladdr, which would wait for a thread that is loading a library.
std::optional<abi::CodeAddress> locate(uint64_t Address) {
  std::pair<uint64_t, std::optional<abi::CodeAddress>> Search{Address, std::nullopt};
  const auto Visit = [](dl_phdr_info *Module, size_t, void *Data) {
    auto &[Wanted, Found] = *static_cast<decltype(Search) *>(Data);
    for (const ElfW(Phdr) &Segment : std::span(Module->dlpi_phdr, Module->dlpi_phnum))
      if (Segment.p_type == PT_LOAD && Wanted - Module->dlpi_addr - Segment.p_vaddr < Segment.p_memsz)
        Found = {Module->dlpi_name, Wanted - Module->dlpi_addr};
    return Found ? 1 : 0;
  };
  dl_iterate_phdr(Visit, &Search);
  if (std::error_code Ignored; Search.second && Search.second->Module.empty())
    Search.second->Module = std::filesystem::read_symlink("/proc/self/exe", Ignored);
  return Search.second;
}

bool isApplication(const std::string &Module) {
  const std::string Name = std::filesystem::path(Module).filename();
  return !Name.starts_with("libweft") && !Name.starts_with("libOpenCL.") && !Name.starts_with("libc.so");
}

void learn(const std::vector<uint64_t> &Addresses) {
  abi::SymbolRequest Request;
  std::vector<uint64_t> Asked;
  for (const uint64_t Address : Addresses)
    if (!ForkSafe<KnownAddresses>()->Frames.contains(Address))
      if (std::optional<abi::CodeAddress> Place = locate(Address); Place && isApplication(Place->Module)) {
        Request.Addresses.push_back(std::move(*Place));
        Asked.push_back(Address);
      }
  abi::SymbolResult Answer = Asked.empty() ? abi::SymbolResult() : build::askCompiler(Request);
  Answer.Frames.resize(Asked.size());
  for (size_t Index = 0; Index < Asked.size(); ++Index) {
    std::vector<Frame> Frames;
    for (const abi::SourceFrame &Each : Answer.Frames[Index])
      Frames.push_back({std::filesystem::path(Each.File).lexically_normal(), Each.Line, Each.Column, Each.Function,
                        lineOfFile(Each.File, Each.Line)});
    if (Frames.empty())
      Frames.push_back({Request.Addresses[Index].Module});
    ForkSafe<KnownAddresses>()->Frames[Asked[Index]] = std::move(Frames);
  }
}

} // namespace

bool isApplicationCode(uint64_t Address) {
  const std::optional<abi::CodeAddress> Place = locate(Address);
  return !Place || isApplication(Place->Module);
}

Stack captureStack() {
  auto Calls = std::make_shared<CallStack>(CallStack{.Script = capturePythonStack()});
  const auto Visit = [](_Unwind_Context *Frame, void *Data) {
    auto &Addresses = *static_cast<std::vector<uint64_t> *>(Data);
    // The address to return to may belong to the next line.
    Addresses.push_back(_Unwind_GetIP(Frame) - 1);
    return Addresses.size() < MostAddresses ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  if (Calls->Script.empty()) {
    Calls->Addresses.reserve(MostAddresses);
    _Unwind_Backtrace(Visit, &Calls->Addresses);
  }
  return Calls;
}

std::vector<Frame> framesOf(const CallStack &Calls) {
  std::vector<Frame> Frames = Calls.Script;
  for (Frame &Each : Frames)
    Each.Source = lineOfFile(Each.File, Each.Line);
  learn(Calls.Addresses);
  const ForkSafe<KnownAddresses> Known;
  for (const uint64_t Address : Calls.Addresses) {
    if (const auto Found = Known->Frames.find(Address); Found != Known->Frames.end())
      Frames.insert(Frames.end(), Found->second.begin(), Found->second.end());
    if (Frames.size() >= MostFrames || (!Frames.empty() && Frames.back().Function == "main"))
      break;
  }
  return Frames;
}

} // namespace weft::check::host
