#pragma once

#include "weft/abi/Requests.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace weft::compiler {

/// The files that Clang sees: the request's own, as if they lay in the working directory, Weft's headers, and behind
/// them the disk. It remembers each path that was tried on the disk.
class SourceFiles final : public llvm::vfs::ProxyFileSystem {
public:
  static constexpr char BaseHeaderPath[] = "/<weft>/opencl-c-base.h";
  static constexpr char DeclarationsPath[] = "/<weft>/declarations.h";
  static constexpr char Version31Path[] = "/<weft>/opencl-c-3.1.h";
  static constexpr char MacrosPath[] = "/<weft>/profile.h";

  explicit SourceFiles(const abi::CompileRequest &Request);

  const std::string &mainPath() const { return MainPath; }
  std::vector<abi::FileDependency> dependencies() const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;

private:
  struct Entry {
    std::error_code Failure;
    std::string Storage;
    llvm::StringRef Text;
    llvm::sys::fs::UniqueID Id = llvm::vfs::getNextVirtualUniqueID();
  };

  void addGiven(llvm::StringRef Path, llvm::StringRef Text);
  const Entry &find(const llvm::Twine &Path);

  std::string MainPath;
  llvm::StringMap<Entry> Given;
  llvm::StringMap<Entry> OnDisk;
};

} // namespace weft::compiler
