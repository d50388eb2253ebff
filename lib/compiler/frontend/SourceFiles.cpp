#include "SourceFiles.h"

#include "Limits.h"
#include "weft/compiler/builtins/Builtins.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace weft::compiler {
namespace {

class OpenText final : public vfs::File {
public:
  OpenText(vfs::Status Facts, StringRef Text) : Facts(std::move(Facts)), Text(Text) {}
  ErrorOr<vfs::Status> status() override { return Facts; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool, bool) override {
    return MemoryBuffer::getMemBuffer(Text, Facts.getName());
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Facts;
  StringRef Text;
};

SmallString<128> withoutDots(const Twine &Path) {
  SmallString<128> Plain;
  Path.toVector(Plain);
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  return Plain;
}

/// A program is often several files joined, each with its byte order mark, and its length often counts the final zero.
std::string cleanText(StringRef Text) {
  constexpr StringRef Mark = "\xEF\xBB\xBF";
  std::string Clean;
  Text = Text.rtrim('\0');
  for (size_t At = 0; (At = Text.find(Mark)) != StringRef::npos; Text = Text.drop_front(At + Mark.size())) {
    const bool StartsLine = At == 0 || Text[At - 1] == '\n';
    Clean += Text.take_front(StartsLine ? At : At + Mark.size());
  }
  return Clean += Text;
}

} // namespace

SourceFiles::SourceFiles(const abi::CompileRequest &Request)
    : ProxyFileSystem(vfs::getRealFileSystem()),
      MainPath(Request.Source.Name.empty() ? "program.cl" : Request.Source.Name) {
  Given[BaseHeaderPath].Text = baseHeader();
  Given[DeclarationsPath].Text = declarationsHeader();
  // Only now, as Clang's header knows OpenCL C 3 by the number 300.
  Given[Version31Path].Text = "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n";
  std::string Macros;
  for (const auto &[Name, Value] : Request.Habits.Macros)
    Macros += (llvm::Twine("#undef ") + Name + "\n" +
               (Value.empty() ? "" : (llvm::Twine("#define ") + Name + " " + Value + "\n").str()))
                  .str();
  addGiven(MacrosPath, Macros);
  // A header must not be hidden by the name that the program happens to have.
  while (any_of(Request.Headers, [&](const abi::NamedSource &H) { return withoutDots(H.Name) == MainPath; }))
    MainPath += '~';
  addGiven(MainPath, Request.Source.Text);
  for (const abi::NamedSource &Header : Request.Headers)
    addGiven(Header.Name, Header.Text);
}

void SourceFiles::addGiven(StringRef Path, StringRef Text) {
  // Of two headers with one name, the first counts.
  if (auto [Position, IsNew] = Given.try_emplace(withoutDots(Path)); IsNew)
    Position->second.Text = Position->second.Storage = cleanText(Text);
}

const SourceFiles::Entry &SourceFiles::find(const Twine &Path) {
  if (auto Known = Given.find(withoutDots(Path)); Known != Given.end())
    return Known->second;
  auto [Position, IsNew] = OnDisk.try_emplace(Path.str());
  Entry &File = Position->second;
  if (!IsNew)
    return File;
  // A device or a pipe could be endless.
  const ErrorOr<vfs::Status> Facts = ProxyFileSystem::status(Path);
  if (!Facts || !Facts->isRegularFile()) {
    File.Failure = make_error_code(std::errc::no_such_file_or_directory);
  } else if (Facts->getSize() > limits::SourceBytes) {
    File.Failure = make_error_code(std::errc::file_too_large);
  } else if (auto Buffer = MemoryBuffer::getFileAsStream(Path)) {
    File.Text = File.Storage = (*Buffer)->getBuffer().str();
    File.Id = Facts->getUniqueID();
  } else {
    File.Failure = Buffer.getError();
  }
  return File;
}

// Clang opens files without asking for their status, so this is asked only of folders. All are said to exist: Clang
// then tries the whole path, which becomes a dependency, and a header that appears there later is noticed.
ErrorOr<vfs::Status> SourceFiles::status(const Twine &Path) {
  if (ErrorOr<vfs::Status> Real = ProxyFileSystem::status(Path); Real && Real->isDirectory())
    return Real;
  return vfs::Status(Path, vfs::getNextVirtualUniqueID(), {}, 0, 0, 0, sys::fs::file_type::directory_file,
                     sys::fs::all_all);
}

ErrorOr<std::unique_ptr<vfs::File>> SourceFiles::openFileForRead(const Twine &Path) {
  const Entry &File = find(Path);
  if (File.Failure)
    return File.Failure;
  return std::make_unique<OpenText>(
      vfs::Status(Path, File.Id, {}, 0, 0, File.Text.size(), sys::fs::file_type::regular_file, sys::fs::all_read),
      File.Text);
}

std::vector<abi::FileDependency> SourceFiles::dependencies() const {
  std::vector<abi::FileDependency> Files;
  for (const auto &[Path, File] : OnDisk)
    Files.push_back({Path.str(), !File.Failure, File.Storage});
  return Files;
}

} // namespace weft::compiler
