#include "Device.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace weft::differential {
namespace {

using Role = ExpectedArgument::Role;

constexpr size_t PageBytes = 4096;
constexpr size_t GuardBytes = 256 * PageBytes;
constexpr char Canary = 0x5a;

void check(cl_int Status, const std::string &What) {
  if (Status != CL_SUCCESS)
    throw std::runtime_error("error " + std::to_string(Status) + " from " + What);
}

/// A buffer in host memory, between canaries that fill its pages, between guard pages.
class GuardedBuffer {
public:
  GuardedBuffer(cl_context Context, const ExpectedArgument &Argument, bool GuardsStart, size_t Spare)
      : Argument(Argument), Size(Argument.Before.size()), Span((Size + PageBytes - 1) / PageBytes * PageBytes),
        Spare(Spare) {
    void *Mapping = mmap(nullptr, Span + Spare + 2 * GuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Mapping == MAP_FAILED)
      throw std::bad_alloc();
    Pages = static_cast<char *>(Mapping) + GuardBytes;
    Data = GuardsStart ? Pages : Pages + Span - Size;
    mprotect(Pages, Span, PROT_READ | PROT_WRITE);
    std::memset(Pages, Canary, Span);
    std::memcpy(Data, Argument.Before.data(), Size);
    cl_int Status = 0;
    Handle = clCreateBuffer(Context, CL_MEM_USE_HOST_PTR, Size + Spare, Data, &Status);
    check(Status, "clCreateBuffer");
    protectUnusedPages();
  }
  GuardedBuffer(const GuardedBuffer &) = delete;
  ~GuardedBuffer() {
    clReleaseMemObject(Handle);
    munmap(Pages - GuardBytes, Span + Spare + 2 * GuardBytes);
  }

  cl_mem handle() const { return Handle; }

  /// Reads the host's memory without mapping the buffer, so this also fails if the kernel ran on a copy, where the
  /// guard pages would have guarded nothing.
  std::string firstDifference() const {
    mprotect(Pages, Span, PROT_READ);
    const auto IsCanary = [](char Byte) { return Byte == Canary; };
    if (!std::all_of(Pages, Data, IsCanary) || !std::all_of(Data + Size, Pages + Span, IsCanary))
      return "a canary beside " + Argument.Name + " was overwritten";
    const char *Wanted = (Argument.After.empty() ? Argument.Before : Argument.After).data();
    if (Argument.MayDiffer || std::memcmp(Data, Wanted, Size) == 0)
      return "";
    return describe(std::mismatch(Data, Data + Size, Wanted).first - Data, Wanted);
  }

private:
  void protectUnusedPages() {
    std::vector<BlockUse> Uses(Span / PageBytes);
    for (size_t Block = 0; Block < Argument.Uses.size(); ++Block) {
      BlockUse &Use = Uses[(Data - Pages + Block * BlockBytes) / PageBytes];
      // The inactive lanes of a gather read the start of the buffer.
      Use = std::max({Use, Argument.Uses[Block], Block < 2 ? BlockUse::Read : BlockUse::None});
    }
    for (auto Run = Uses.begin(); Run != Uses.end();) {
      const auto End = std::find_if(Run, Uses.end(), [&](BlockUse Use) { return Use != *Run; });
      if (*Run != BlockUse::Written)
        mprotect(Pages + (Run - Uses.begin()) * PageBytes, (End - Run) * PageBytes,
                 *Run == BlockUse::Read ? PROT_READ : PROT_NONE);
      Run = End;
    }
  }

  std::string describe(size_t Offset, const char *Wanted) const {
    const auto WordOf = [&](const char *Bytes) {
      uint32_t Word = 0;
      std::memcpy(&Word, Bytes + (Offset / sizeof(Word) * sizeof(Word)), sizeof(Word));
      return Word;
    };
    std::ostringstream Text;
    Text << Argument.Name << " differs at byte " << Offset << ", in a word that is 0x" << std::hex << WordOf(Data)
         << " and should be 0x" << WordOf(Wanted) << " (0x" << WordOf(Argument.Before.data()) << " before the launch)";
    return Text.str();
  }

  const ExpectedArgument &Argument;
  size_t Size;
  size_t Span;
  size_t Spare;
  char *Pages = nullptr;
  char *Data = nullptr;
  cl_mem Handle = nullptr;
};

void CL_CALLBACK noteReason(const char *Reason, const void *, size_t, void *Reasons) {
  *static_cast<std::string *>(Reasons) += std::string("\n") + Reason;
}

} // namespace

Device::Device() {
  cl_platform_id Platform = nullptr;
  check(clGetPlatformIDs(1, &Platform, nullptr), "clGetPlatformIDs");
  char Name[256] = "";
  check(clGetPlatformInfo(Platform, CL_PLATFORM_NAME, sizeof(Name), Name, nullptr), "clGetPlatformInfo");
  if (std::string_view(Name) != "Weft")
    throw std::runtime_error(std::string("the platform is ") + Name + ", not Weft");
  check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Id, nullptr), "clGetDeviceIDs");
  check(clGetDeviceInfo(Id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(LargestBuffer), &LargestBuffer, nullptr),
        "clGetDeviceInfo");
  cl_int Status = 0;
  Context = clCreateContext(nullptr, 1, &Id, noteReason, &Reasons, &Status);
  check(Status, "clCreateContext");
  Queue = clCreateCommandQueueWithProperties(Context, Id, nullptr, &Status);
  check(Status, "clCreateCommandQueueWithProperties");
}

void Device::build(const Case &C) {
  if (Kernel)
    clReleaseKernel(std::exchange(Kernel, nullptr));
  if (Program)
    clReleaseProgram(Program);
  Reasons.clear();
  const char *Source = C.Source.c_str();
  cl_int Status = 0;
  Program = clCreateProgramWithSource(Context, 1, &Source, nullptr, &Status);
  check(Status, "clCreateProgramWithSource");
  Status = clBuildProgram(Program, 1, &Id, C.Options.c_str(), nullptr, nullptr);
  size_t LogBytes = 0;
  clGetProgramBuildInfo(Program, Id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &LogBytes);
  std::string Log(LogBytes, '\0');
  clGetProgramBuildInfo(Program, Id, CL_PROGRAM_BUILD_LOG, LogBytes, Log.data(), nullptr);
  check(Status, "clBuildProgram\n" + Log);
  Kernel = clCreateKernel(Program, KernelName, &Status);
  check(Status, "clCreateKernel" + Reasons);
}

std::string Device::launch(const Launch &L, const Expectation &Expected) {
  const Range &Items = L.Items;
  std::vector<std::unique_ptr<GuardedBuffer>> Buffers(Expected.size());
  for (cl_uint I = 0; I < Expected.size(); ++I) {
    const ExpectedArgument &Argument = Expected[I];
    if (Argument.Kind == Role::Value) {
      check(clSetKernelArg(Kernel, I, Argument.Before.size(), Argument.Before.data()), "setting " + Argument.Name);
    } else if (Argument.Kind == Role::Local) {
      check(clSetKernelArg(Kernel, I, Argument.Number, nullptr), "setting " + Argument.Name);
    } else {
      if (Argument.Kind == Role::Buffer)
        Buffers[I] =
            std::make_unique<GuardedBuffer>(Context, Argument, L.GuardsStart,
                                            std::min(L.SpareMebibytes << 20U, LargestBuffer - Argument.Before.size()));
      cl_mem Handle = Buffers[Argument.Kind == Role::Buffer ? I : Argument.Number]->handle();
      check(clSetKernelArg(Kernel, I, sizeof(cl_mem), static_cast<void *>(&Handle)), "setting " + Argument.Name);
    }
  }
  cl_event Done = nullptr;
  cl_int Status = clEnqueueNDRangeKernel(Queue, Kernel, Items.Dimensions, Items.Offset.data(), Items.Global.data(),
                                         Items.HasLocal ? Items.Local.data() : nullptr, 0, nullptr, &Done);
  check(Status, "clEnqueueNDRangeKernel" + Reasons);
  Status = clWaitForEvents(1, &Done);
  clReleaseEvent(Done);
  check(Status, "clWaitForEvents" + Reasons);
  for (const auto &Buffer : Buffers)
    if (std::string Difference = Buffer ? Buffer->firstDifference() : ""; !Difference.empty())
      return Difference;
  return "";
}

} // namespace weft::differential
