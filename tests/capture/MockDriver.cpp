// Another vendor's driver, for the tests of `weft compare`. It runs kernels on Weft's reference, but miscompiles them:
// each MOCK_FROM in a source becomes MOCK_TO. So what a test plants owes nothing to the variations that must find it.
#include <CL/cl_icd.h>

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

namespace {

cl_icd_dispatch Weft;

cl_program miscompile(cl_context Context, cl_uint Count, const char **Strings, const size_t *Lengths, cl_int *Status) {
  std::string Source;
  for (cl_uint I = 0; I < Count; ++I)
    Source.append(Strings[I], Lengths && Lengths[I] != 0 ? Lengths[I] : std::strlen(Strings[I]));
  const char *From = std::getenv("MOCK_FROM"), *To = std::getenv("MOCK_TO");
  for (size_t At = 0; From && To && (At = Source.find(From, At)) != std::string::npos; At += std::strlen(To))
    Source.replace(At, std::strlen(From), To);
  const char *Text = Source.c_str();
  return Weft.clCreateProgramWithSource(Context, 1, &Text, nullptr, Status);
}

/// Predefines MOCK_MACRO.
cl_int build(cl_program Program, cl_uint Count, const cl_device_id *Devices, const char *Options,
             void (*Notify)(cl_program, void *), void *Data) {
  const char *Macro = std::getenv("MOCK_MACRO");
  const std::string All = std::string(Options ? Options : "") + (Macro ? std::string(" -D") + Macro : "");
  return Weft.clBuildProgram(Program, Count, Devices, All.c_str(), Notify, Data);
}

/// New memory holds the byte MOCK_FRESH.
cl_mem allocate(cl_context Context, cl_mem_flags Flags, size_t Size, void *Host, cl_int *Status) {
  const char *Fresh = std::getenv("MOCK_FRESH");
  if (!Fresh || Host)
    return Weft.clCreateBuffer(Context, Flags, Size, Host, Status);
  return Weft.clCreateBuffer(Context, Flags | CL_MEM_COPY_HOST_PTR, Size, std::string(Size, *Fresh).data(), Status);
}

cl_int describe(cl_platform_id Platform, cl_platform_info Name, size_t Room, void *Value, size_t *Size) {
  const cl_int Status = Weft.clGetPlatformInfo(Platform, Name, Room, Value, Size);
  if (Status == CL_SUCCESS && Name == CL_PLATFORM_NAME && Value)
    std::memcpy(Value, "Mock", 4); // NOLINT(bugprone-not-null-terminated-result): in place of "Weft".
  return Status;
}

cl_platform_id start() {
  setenv("WEFT_REFERENCE", "1", 1);
  auto *Find =
      reinterpret_cast<void *(*)(const char *)>(dlsym(dlopen(WEFT_LIBRARY, RTLD_NOW), "clGetExtensionFunctionAddress"));
  cl_platform_id Platform = nullptr;
  reinterpret_cast<decltype(clGetPlatformIDs) *>(Find("clIcdGetPlatformIDsKHR"))(1, &Platform, nullptr);
  cl_icd_dispatch *Table = *reinterpret_cast<cl_icd_dispatch **>(Platform);
  const size_t IntoPage = reinterpret_cast<uintptr_t>(Table) % getpagesize();
  mprotect(reinterpret_cast<char *>(Table) - IntoPage, IntoPage + sizeof *Table, PROT_READ | PROT_WRITE);
  Weft = *Table;
  Table->clCreateProgramWithSource = miscompile;
  Table->clBuildProgram = build;
  Table->clCreateBuffer = allocate;
  Table->clGetPlatformInfo = describe;
  return Platform;
}

cl_int listPlatforms(cl_uint, cl_platform_id *Platforms, cl_uint *Count) {
  static cl_platform_id Only = start();
  if (Platforms)
    *Platforms = Only;
  if (Count)
    *Count = 1;
  return CL_SUCCESS;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name that loaders look up.
extern "C" [[gnu::visibility("default")]] void *findFunction(const char *Name) __asm__("clGetExtensionFunctionAddress");

void *findFunction(const char *Name) {
  if (std::strcmp(Name, "clGetPlatformInfo") == 0)
    return reinterpret_cast<void *>(describe);
  return std::strcmp(Name, "clIcdGetPlatformIDsKHR") == 0 ? reinterpret_cast<void *>(listPlatforms) : nullptr;
}
