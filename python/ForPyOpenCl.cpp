// The driver that the wheel registers with PyOpenCL's loader. That loader reads the usual places as well, so this one
// stands for libweft.so only where those name no Weft.
#include "weft/process/Installation.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

namespace {

bool namesLibrary(const std::string &IcdFile) {
  FILE *File = std::fopen(IcdFile.c_str(), "re");
  if (!File)
    return false;
  char Library[4096];
  const bool HasLine = std::fscanf(File, "%4095[^\r\n]", Library) == 1;
  std::fclose(File);
  return HasLine && access(Library, R_OK) == 0;
}

std::string variable(const char *Name, const std::string &Otherwise) {
  const char *Value = std::getenv(Name);
  return Value && *Value != '\0' ? Value : Otherwise;
}

/// OCL_ICD_VENDORS names a folder, a file in it or elsewhere, or a library.
bool loaderFindsAnother() {
  const std::string Folder = variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  const std::string Chosen = variable("OCL_ICD_VENDORS", Folder);
  if (Chosen.ends_with("libweft.so"))
    return access(Chosen.c_str(), R_OK) == 0;
  if (Chosen.ends_with("weft.icd"))
    return namesLibrary(Chosen) || namesLibrary(Folder + '/' + Chosen);
  return namesLibrary(Chosen + "/weft.icd");
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): loaders find all else through this.
extern "C" [[gnu::visibility("default")]] void *clGetExtensionFunctionAddress(const char *Name) {
  void *Driver =
      loaderFindsAnother() ? nullptr : dlopen((weft::installationPrefix() + "/lib/libweft.so").c_str(), RTLD_LAZY);
  void *Find = Driver ? dlsym(Driver, "clGetExtensionFunctionAddress") : nullptr;
  return Find ? reinterpret_cast<void *(*)(const char *)>(Find)(Name) : nullptr;
}
