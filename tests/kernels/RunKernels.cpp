// Runs every kernel of a file over each range, on Weft, and checks the verdict of every work-item: see expect.h.
//
//   run-kernels FILE [--print=COUNT] [BUILD OPTION]... RANGE...
//
// A range is GLOBAL[/LOCAL][+OFFSET], each part being sizes joined by x: 10x6/4x3+0x100. --print shows the first ints
// of `output` after each launch.

#include <CL/cl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr size_t BufferElements = 65536;
constexpr size_t SharedBytes = 16384;

struct Verdict {
  uint32_t Checks;
  uint32_t FailedLine;
  uint64_t Actual;
  uint64_t Expected;
};

void check(cl_int Status, const char *Call) {
  if (Status != CL_SUCCESS)
    throw std::runtime_error(std::string(Call) + " gave " + std::to_string(Status));
}

/// Calls a function whose last parameter receives its status.
template <class Function, class... Arguments> auto create(const char *Call, Function Create, Arguments... Values) {
  cl_int Status = CL_SUCCESS;
  auto Object = Create(Values..., &Status);
  check(Status, Call);
  return Object;
}

template <class Function, class... Arguments> std::string queryText(Function Query, Arguments... Values) {
  size_t Size = 0;
  check(Query(Values..., 0, nullptr, &Size), "a query of a size");
  std::string Text(Size, '\0');
  check(Query(Values..., Size, Text.data(), nullptr), "a query of text");
  Text.pop_back();
  return Text;
}

struct Range {
  explicit Range(const std::string &Text)
      : Text(Text), Global(sizesAt(0)), Local(sizesAfter('/')), Offset(sizesAfter('+')) {}

  size_t items() const { return std::accumulate(Global.begin(), Global.end(), size_t{1}, std::multiplies{}); }

  std::string Text;
  std::vector<size_t> Global, Local, Offset;

private:
  std::vector<size_t> sizesAt(size_t Start) const {
    std::istringstream Stream(Text.substr(Start));
    std::vector<size_t> Sizes;
    do
      Stream >> Sizes.emplace_back();
    while (Stream.get() == 'x');
    return Sizes;
  }

  std::vector<size_t> sizesAfter(char Mark) const {
    size_t Position = Text.find(Mark);
    return Position == std::string::npos ? std::vector<size_t>{} : sizesAt(Position + 1);
  }
};

/// Memory between two pages that fault, so that an access on behalf of an inactive lane is seen.
std::span<int32_t> guardedElements() {
  const size_t Page = getpagesize(), Bytes = BufferElements * sizeof(int32_t);
  void *Start = mmap(nullptr, Bytes + 2 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED)
    throw std::runtime_error("cannot map a buffer");
  void *First = static_cast<char *>(Start) + Page;
  if (mprotect(First, Bytes, PROT_READ | PROT_WRITE) != 0)
    throw std::runtime_error("cannot make a buffer accessible");
  return {static_cast<int32_t *>(First), BufferElements};
}

void printReason(const char *Reason, const void *, size_t, void *) { std::fprintf(stderr, "%s\n", Reason); }

class Runner {
public:
  Runner() {
    cl_platform_id Platform = nullptr;
    check(clGetPlatformIDs(1, &Platform, nullptr), "clGetPlatformIDs");
    if (std::string Name = queryText(clGetPlatformInfo, Platform, CL_PLATFORM_NAME); Name != "Weft")
      throw std::runtime_error("the platform is " + Name + ", not Weft");
    check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, nullptr), "clGetDeviceIDs");
    Context = create("clCreateContext", clCreateContext, nullptr, 1, &Device, printReason, nullptr);
    Queue = create("clCreateCommandQueue", clCreateCommandQueueWithProperties, Context, Device, nullptr);
    std::iota(Counting.begin(), Counting.end(), 0);
  }
  Runner(const Runner &) = delete;
  ~Runner() {
    for (cl_kernel Kernel : Kernels)
      clReleaseKernel(Kernel);
    clReleaseProgram(Program);
    clReleaseCommandQueue(Queue);
    clReleaseContext(Context);
  }

  std::span<const cl_kernel> build(const std::filesystem::path &File, const std::string &ExtraOptions) {
    std::ostringstream Contents;
    Contents << std::ifstream(File).rdbuf();
    const std::string Source = Contents.str();
    const char *Text = Source.c_str();
    const std::string Options = "-cl-std=CL3.0 -DELEMENTS=" + std::to_string(BufferElements) + " -I \"" +
                                File.parent_path().string() + "\"" + ExtraOptions;
    Program = create("clCreateProgramWithSource", clCreateProgramWithSource, Context, 1, &Text, nullptr);
    if (clBuildProgram(Program, 1, &Device, Options.c_str(), nullptr, nullptr) != CL_SUCCESS)
      throw std::runtime_error(queryText(clGetProgramBuildInfo, Program, Device, CL_PROGRAM_BUILD_LOG));

    std::istringstream Names(queryText(clGetProgramInfo, Program, CL_PROGRAM_KERNEL_NAMES));
    for (std::string Name; std::getline(Names, Name, ';');)
      Kernels.push_back(create("clCreateKernel", clCreateKernel, Program, Name.c_str()));
    if (Kernels.empty())
      throw std::runtime_error(File.string() + " has no kernel");
    return Kernels;
  }

  /// Returns whether every work-item made checks and passed them.
  bool run(cl_kernel Kernel, const Range &Where, size_t PrintCount) {
    std::vector<Verdict> Verdicts(Where.items());
    std::ranges::fill(Output, 0);
    launch(Kernel, Where,
           {std::as_writable_bytes(std::span(Verdicts)), std::as_writable_bytes(Counting),
            std::as_writable_bytes(Output)});

    const std::string Launch = queryText(clGetKernelInfo, Kernel, CL_KERNEL_FUNCTION_NAME) + " " + Where.Text;
    if (PrintCount != 0) {
      std::printf("%s:", Launch.c_str());
      for (int32_t Value : Output.first(PrintCount))
        std::printf(" %d", Value);
      std::printf("\n");
    }
    auto Bad = std::ranges::find_if(Verdicts, [](const Verdict &V) { return V.Checks == 0 || V.FailedLine != 0; });
    if (Bad == Verdicts.end())
      return true;
    std::fprintf(stderr, "%s: work-item %td ", Launch.c_str(), Bad - Verdicts.begin());
    if (Bad->Checks == 0)
      std::fprintf(stderr, "checked nothing\n");
    else
      std::fprintf(stderr, "got 0x%" PRIx64 " and not 0x%" PRIx64 " on line %u\n", Bad->Actual, Bad->Expected,
                   Bad->FailedLine);
    return false;
  }

private:
  void launch(cl_kernel Kernel, const Range &Where, std::initializer_list<std::span<std::byte>> Memory) {
    std::vector<cl_mem> Buffers;
    for (std::span<std::byte> Bytes : Memory) {
      cl_mem Buffer =
          create("clCreateBuffer", clCreateBuffer, Context, CL_MEM_USE_HOST_PTR, Bytes.size(), Bytes.data());
      check(clSetKernelArg(Kernel, Buffers.size(), sizeof(cl_mem), static_cast<void *>(&Buffer)), "clSetKernelArg");
      Buffers.push_back(Buffer);
    }
    check(clSetKernelArg(Kernel, Buffers.size(), SharedBytes, nullptr), "clSetKernelArg");
    auto OrNull = [](const std::vector<size_t> &Sizes) { return Sizes.empty() ? nullptr : Sizes.data(); };
    check(clEnqueueNDRangeKernel(Queue, Kernel, Where.Global.size(), OrNull(Where.Offset), Where.Global.data(),
                                 OrNull(Where.Local), 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
    for (size_t I = 0; std::span<std::byte> Bytes : Memory) {
      check(clEnqueueReadBuffer(Queue, Buffers[I], CL_TRUE, 0, Bytes.size(), Bytes.data(), 0, nullptr, nullptr),
            "clEnqueueReadBuffer");
      clReleaseMemObject(Buffers[I++]);
    }
  }

  cl_device_id Device = nullptr;
  cl_context Context = nullptr;
  cl_command_queue Queue = nullptr;
  cl_program Program = nullptr;
  std::vector<cl_kernel> Kernels;
  std::span<int32_t> Counting = guardedElements(), Output = guardedElements();
};

} // namespace

int main(int Count, char **Arguments) try {
  const std::string PrintOption = "--print=";
  size_t PrintCount = 0;
  std::string Options;
  std::vector<Range> Ranges;
  for (int I = 2; I < Count; ++I) {
    const std::string Argument = Arguments[I];
    if (Argument.starts_with(PrintOption))
      PrintCount = std::min<size_t>(std::stoul(Argument.substr(PrintOption.size())), BufferElements);
    else if (Argument.starts_with('-'))
      Options += " " + Argument;
    else
      Ranges.emplace_back(Argument);
  }
  if (Ranges.empty())
    throw std::runtime_error("usage: run-kernels FILE [--print=COUNT] [BUILD OPTION]... RANGE...");

  Runner Device;
  bool Passed = true;
  for (cl_kernel Kernel : Device.build(std::filesystem::absolute(Arguments[1]), Options))
    for (const Range &Where : Ranges)
      Passed &= Device.run(Kernel, Where, PrintCount);
  return Passed ? 0 : 1;
} catch (const std::exception &Error) {
  std::fprintf(stderr, "run-kernels: %s\n", Error.what());
  return 1;
}
