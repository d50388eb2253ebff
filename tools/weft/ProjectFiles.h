#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::cli {

/// OpenCL gives a source no name. But most come from a file under the working directory, which their text identifies.
class ProjectFiles {
public:
  struct File {
    std::string Path;
    std::string Text; ///< See plainText.
    bool IsKernels;   ///< By its name, it holds OpenCL C and nothing else.
  };

  struct Spot {
    std::string Path;
    uint32_t Line;
    std::string Text;
  };

  /// They are read on first use.
  const std::vector<File> &all();

  /// The one file of kernels that has this line at this number; or else the one line of any file that holds the text.
  std::optional<Spot> findLine(const std::string &Text, uint32_t Number);

private:
  std::optional<std::vector<File>> Files;
};

/// As UTF-8, without a byte order mark and carriage returns.
std::string plainText(std::string_view Text);

std::string_view trimmed(std::string_view Text);

/// The number of the line that holds this byte, from 1.
uint32_t lineAt(std::string_view Text, size_t Offset);

/// For a program that no file holds: `<blur-1a2b3c4d>` gives `blur-1a2b3c4d.cl`.
std::string fileNameOfProgram(std::string_view Name);

} // namespace weft::cli
