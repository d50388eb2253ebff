#include "Sarif.h"

#include "weft/abi/Checks.h"
#include "weft/check/Utf8.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::array<const char *, abi::CheckNames.size() - 1> Descriptions = {
    "An access outside the object that its pointer came from",
    "A write to read-only memory",
    "An access that is not aligned for its type",
    "An integer division by zero",
    "A data race",
    "A barrier or collective that only some work-items reach",
    "A use of uninitialised local or private memory"};

/// OpenCL gives a source no name. But most come from a file of the project, which its lines can identify.
class SourceFinder {
public:
  std::string pathOf(const check::Frame &At) {
    if (!At.File.starts_with('<') || At.Source.empty())
      return At.File;
    if (!Files)
      Files = listKernelFiles();
    std::vector<fs::path> Matches;
    std::ranges::copy_if(*Files, std::back_inserter(Matches), [&](const fs::path &File) { return holds(File, At); });
    return Matches.size() == 1 ? Matches.front().string() : At.File;
  }

private:
  static std::vector<fs::path> listKernelFiles() {
    constexpr size_t MostEntries = 100'000;
    std::vector<fs::path> Found;
    std::error_code Error;
    fs::recursive_directory_iterator Next(fs::current_path(), fs::directory_options::skip_permission_denied, Error);
    for (size_t Seen = 0; !Error && Next != end(Next) && Seen < MostEntries; Next.increment(Error), ++Seen) {
      if (Next->path().filename().string().starts_with('.'))
        Next.disable_recursion_pending();
      else if (std::error_code Ignored; Next->path().extension() == ".cl" && Next->is_regular_file(Ignored))
        Found.push_back(Next->path());
    }
    return Found;
  }

  static bool holds(const fs::path &File, const check::Frame &At) {
    std::ifstream Text(File);
    std::string Line;
    for (uint32_t Number = 0; Number < At.Line; ++Number)
      if (!std::getline(Text, Line))
        return false;
    if (constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf"; Line.starts_with(ByteOrderMark))
      Line.erase(0, ByteOrderMark.size());
    return check::asUtf8(Line.substr(0, Line.find_last_not_of(" \t\r") + 1)) == At.Source;
  }

  std::optional<std::vector<fs::path>> Files;
};

std::string uriOf(const fs::path &Path) {
  const fs::path Relative = Path.is_absolute() ? Path.lexically_relative(fs::current_path()) : Path;
  const bool IsOutside = Path.is_absolute() && (Relative.empty() || *Relative.begin() == "..");
  std::string Uri = IsOutside ? "file://" : "";
  for (const unsigned char Letter : (IsOutside ? Path : Relative).string())
    Uri += std::isalnum(Letter) != 0 || std::string_view("/-._~").find(Letter) != std::string_view::npos
               ? std::string(1, Letter)
               : fmt::format("%{:02X}", Letter);
  return Uri;
}

Json message(const std::string &Text) { return {{"text", Text}}; }

Json locationOf(const check::Frame &At, SourceFinder &Sources) {
  Json Region = {{"startLine", At.Line}, {"startColumn", check::columnInCharacters(At)}};
  if (!At.Source.empty())
    Region["snippet"] = message(At.Source);
  return {{"physicalLocation", {{"artifactLocation", {{"uri", uriOf(Sources.pathOf(At))}}}, {"region", Region}}},
          {"logicalLocations", Json::array({{{"name", At.Function}, {"kind", "function"}}})}};
}

Json resultOf(const check::Finding &Found, SourceFinder &Sources) {
  Json Result = {{"ruleId", Found.Check},
                 {"level", "error"},
                 {"message", message(Found.Message)},
                 {"occurrenceCount", Found.Count},
                 {"locations", Json::array()}};
  for (const check::Place &Each : Found.Places) {
    const bool IsRelated = &Each != Found.Places.data();
    Json Stack = Json::array();
    for (const check::Frame &At : Each.Frames)
      Stack.push_back({{"location", locationOf(At, Sources)}});
    Json Own = {{"logicalLocations", Json::array({{{"name", Found.Kernel}, {"kind", "function"}}})}};
    if (!Stack.empty())
      Own = Stack.front()["location"];
    if (IsRelated)
      Own["message"] = message(Each.Note);
    Result[IsRelated ? "relatedLocations" : "locations"].push_back(Own);
    if (Stack.size() > 1)
      Result["stacks"].push_back({{"message", message(IsRelated ? Each.Note : "the error")}, {"frames", Stack}});
  }
  // If one result has this list, all must.
  Result["suppressions"] = Found.Suppressed ? Json::array({{{"kind", "external"}}}) : Json::array();
  return Result;
}

} // namespace

std::string toSarif(const std::vector<check::Finding> &All) {
  Json Rules = Json::array(), Results = Json::array();
  for (size_t Index = 0; Index < Descriptions.size(); ++Index)
    Rules.push_back({{"id", abi::CheckNames[Index]}, {"shortDescription", message(Descriptions[Index])}});
  SourceFinder Sources;
  for (const check::Finding &Found : All)
    Results.push_back(resultOf(Found, Sources));
  const Json Tool = {{"driver", {{"name", "Weft"}, {"version", WEFT_RELEASE}, {"rules", Rules}}}};
  const Json Whole = {
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", Json::array({{{"tool", Tool}, {"columnKind", "unicodeCodePoints"}, {"results", Results}}})}};
  return Whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace weft::cli
