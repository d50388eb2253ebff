#include "Lcov.h"

#include "ProjectFiles.h"
#include "WholeFile.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

/// Some lines of a program, as a file has them.
struct Stretch {
  std::string Path;
  uint32_t First;
  uint32_t Count;
  uint32_t FirstInFile;
};

/// A host's file may hold the whole program, and a program may have been joined from files of kernels.
std::vector<Stretch> findStretches(const std::string &Text, ProjectFiles &Project) {
  std::vector<Stretch> Found;
  const auto Add = [&](const ProjectFiles::File &File, std::string_view Common) {
    const size_t InProgram = Text.find(Common), InFile = File.Text.find(Common);
    if (!Common.empty() && InProgram != std::string::npos && InFile != std::string::npos)
      Found.push_back({File.Path, lineAt(Text, InProgram), lineAt(Common, Common.size()), lineAt(File.Text, InFile)});
  };
  for (const ProjectFiles::File &File : Project.all())
    if (File.IsKernels)
      Add(File, trimmed(File.Text));
  for (const ProjectFiles::File &File : Project.all())
    Add(File, trimmed(Text));
  return Found;
}

std::string recordOf(const std::string &Path, const check::FileCoverage &File) {
  std::string Lines, Branches;
  size_t LinesFound = 0, LinesHit = 0, BranchesFound = 0, BranchesHit = 0;
  for (const auto &[Place, Count] : File.Counts) {
    const auto [Line, Column, Way] = Place;
    ++(Column == 0 ? LinesFound : BranchesFound);
    (Column == 0 ? LinesHit : BranchesHit) += Count != 0 ? 1 : 0;
    const bool IsReached =
        std::any_of(File.Counts.lower_bound({Line, Column, 0}), File.Counts.lower_bound({Line, Column + 1, 0}),
                    [](const auto &Each) { return Each.second != 0; });
    if (Column == 0)
      Lines += fmt::format("DA:{},{}\n", Line, Count);
    else
      Branches += fmt::format("BRDA:{},{},{},{}\n", Line, Column, Way, IsReached ? std::to_string(Count) : "-");
  }
  return fmt::format("TN:\nSF:{}\n{}BRF:{}\nBRH:{}\n{}LF:{}\nLH:{}\nend_of_record\n", Path, Branches, BranchesFound,
                     BranchesHit, Lines, LinesFound, LinesHit);
}

} // namespace

void writeLcov(const std::string &Path, const check::Coverage &Counted) {
  const fs::path Spare = fs::absolute(Path + ".sources");
  ProjectFiles Project;
  check::Coverage ByFile;
  for (const auto &[Name, Program] : Counted) {
    const bool IsOnDisk = !Name.starts_with('<') && fs::exists(Name);
    if (!IsOnDisk && Program.Text.empty())
      continue;
    const std::vector<Stretch> Known =
        IsOnDisk ? std::vector<Stretch>{{Name, 1, UINT32_MAX, 1}} : findStretches(plainText(Program.Text), Project);
    const std::string Copy = Spare / fileNameOfProgram(Name);
    for (const auto &[Place, Count] : Program.Counts) {
      const auto [Line, Column, Way] = Place;
      const auto Home =
          std::ranges::find_if(Known, [&](const Stretch &Each) { return Line - Each.First < Each.Count; });
      if (Home == Known.end())
        ByFile[Copy].Counts[Place] += Count;
      else
        ByFile[Home->Path].Counts[{Line - Home->First + Home->FirstInFile, Column, Way}] += Count;
    }
    if (ByFile.contains(Copy)) {
      fs::create_directories(Spare);
      writeFile(Copy, Program.Text);
    }
  }
  std::string Text;
  for (const auto &[Name, File] : ByFile)
    Text += recordOf(Name, File);
  writeFile(Path, Text);
}

} // namespace weft::cli
