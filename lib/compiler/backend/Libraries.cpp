#include "Libraries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

// <link.h> defines as macros what LLVM declares as constants, so it comes last.
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr StringRef MemoryFunctions[] = {"memcpy", "memmove", "memset"};

/// These have one right result, so it does not matter which C library the host has.
constexpr StringRef ExactMathFunctions[] = {"fma",    "fmaf",  "fmod",   "fmodf", "frexp",
                                            "frexpf", "ldexp", "ldexpf", "round", "roundf"};

std::string besideCompiler(StringRef Name) {
  static const std::string Program = sys::fs::getMainExecutable("", nullptr);
  return (sys::path::parent_path(Program) + "/" + Name).str();
}

/// The compiler itself uses the library, so the target needs no development files.
std::string systemLibrary(const char *Soname) {
  link_map *Map = nullptr;
  dlinfo(dlopen(Soname, RTLD_LAZY), RTLD_DI_LINKMAP, static_cast<void *>(&Map));
  return Map->l_name;
}

Expected<std::string> libraryOf(StringRef Symbol) {
  if (Symbol.starts_with("Sleef_"))
    return besideCompiler(WEFT_SLEEF_SONAME);
  if (Symbol.starts_with("__"))
    return besideCompiler("compiler-rt.a");
  if (is_contained(MemoryFunctions, Symbol))
    return systemLibrary(LIBC_SO);
  if (is_contained(ExactMathFunctions, Symbol))
    return systemLibrary(LIBM_SO);
  return createStringError("undefined symbol: " + Symbol);
}

} // namespace

Expected<std::set<std::string>> librariesFor(StringRef Object) {
  // LLVM has just written the file, so it is well formed.
  const auto File = cantFail(object::ELF64LEFile::create(Object));
  std::set<std::string> Libraries;
  for (const auto &Section : cantFail(File.sections())) {
    if (Section.sh_type != SHT_SYMTAB)
      continue;
    const StringRef Names = cantFail(File.getStringTableForSymtab(Section));
    for (const auto &Symbol : cantFail(File.symbols(&Section))) {
      const StringRef Name = cantFail(Symbol.getName(Names));
      if (!Symbol.isUndefined() || Name.empty() || Name == "_GLOBAL_OFFSET_TABLE_")
        continue;
      Expected<std::string> Library = libraryOf(Name);
      if (!Library)
        return Library.takeError();
      Libraries.insert(std::move(*Library));
    }
  }
  return Libraries;
}

} // namespace weft::compiler
