#include "Libraries.h"

#include "weft/abi/InstructionSet.h"

#include <llvm/IR/RuntimeLibcalls.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <cerrno>

// <link.h> defines as macros what LLVM declares as constants, so it comes last.
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// An emulated driver starts this machine's compiler through a link, and has its own libraries beside that link.
std::string besideCompiler(StringRef Name, bool IsForeign) {
  static const std::string Program = sys::fs::getMainExecutable("", nullptr);
  return (sys::path::parent_path(IsForeign ? StringRef(program_invocation_name) : Program) + "/" + Name).str();
}

/// The compiler itself uses the library, so the target needs no development files.
std::string systemLibrary(const char *Soname, bool IsForeign) {
  if (IsForeign)
    return besideCompiler(Soname, IsForeign);
  link_map *Map = nullptr;
  dlinfo(dlopen(Soname, RTLD_LAZY), RTLD_DI_LINKMAP, static_cast<void *>(&Map));
  return Map->l_name;
}

bool isExportedBy(const char *Soname, StringRef Symbol) {
  return dlsym(dlopen(Soname, RTLD_LAZY), Symbol.str().c_str()) != nullptr;
}

Error addLibrariesOf(StringRef Symbol, bool IsForeign, std::set<std::string> &Libraries) {
  if (Symbol.starts_with("Sleef_"))
    Libraries.insert(besideCompiler(WEFT_SLEEF_SONAME, IsForeign));
  else if (RTLIB::RuntimeLibcallsInfo::lookupLibcallImplName(Symbol).empty())
    return createStringError("undefined symbol: " + Symbol);
  else if (isExportedBy(LIBC_SO, Symbol))
    Libraries.insert(systemLibrary(LIBC_SO, IsForeign));
  else if (isExportedBy(LIBM_SO, Symbol))
    Libraries.insert(systemLibrary(LIBM_SO, IsForeign));
  else // These helpers in turn call the C library, if only to report a smashed stack. On Arm, its guard is the dynamic
       // linker's.
    Libraries.insert({besideCompiler("compiler-rt.a", IsForeign), systemLibrary(LIBC_SO, IsForeign),
                      systemLibrary(LIBM_SO, IsForeign),
                      systemLibrary(IsForeign ? "ld-linux-aarch64.so.1" : LD_SO, IsForeign)});
  return Error::success();
}

} // namespace

Expected<std::set<std::string>> librariesFor(StringRef Object) {
  // LLVM has just written the file, so it is well formed.
  const auto File = cantFail(object::ELF64LEFile::create(Object));
  const bool IsForeign =
      abi::isForeign(File.getHeader().e_machine == EM_AARCH64 ? abi::InstructionSet::Neon : abi::InstructionSet::Sse42);
  std::set<std::string> Libraries;
  for (const auto &Section : cantFail(File.sections())) {
    if (Section.sh_type != SHT_SYMTAB)
      continue;
    const StringRef Names = cantFail(File.getStringTableForSymtab(Section));
    for (const auto &Symbol : cantFail(File.symbols(&Section))) {
      const StringRef Name = cantFail(Symbol.getName(Names));
      if (!Symbol.isUndefined() || Name.empty() || Name == "_GLOBAL_OFFSET_TABLE_")
        continue;
      if (Error Fault = addLibrariesOf(Name, IsForeign, Libraries))
        return Fault;
    }
  }
  return Libraries;
}

} // namespace weft::compiler
