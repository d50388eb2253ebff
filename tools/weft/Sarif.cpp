#include "Sarif.h"

#include "ProjectFiles.h"
#include "weft/abi/Checks.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

/// The same place in the project's own file, if the program came from one.
check::Frame inProject(check::Frame At, ProjectFiles &Project) {
  if (!At.File.starts_with('<'))
    return At;
  const std::optional<ProjectFiles::Spot> Found = Project.findLine(At.Source, At.Line);
  if (!Found)
    return {"weft-programs/" + fileNameOfProgram(At.File), At.Line, At.Column, At.Function, At.Source};
  const std::string_view Text = trimmed(At.Source);
  const size_t Indent = At.Source.find(Text);
  return {Found->Path, Found->Line,
          static_cast<uint32_t>(Found->Text.find(Text) + std::max<size_t>(At.Column, Indent + 1) - Indent), At.Function,
          Found->Text};
}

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

Json locationOf(const check::Frame &Given, ProjectFiles &Project) {
  const check::Frame At = inProject(Given, Project);
  Json Physical = {{"artifactLocation", {{"uri", uriOf(At.File)}}}};
  if (At.Line != 0)
    Physical["region"] = {{"startLine", At.Line}, {"startColumn", check::columnInCharacters(At)}};
  if (At.Line != 0 && !At.Source.empty())
    Physical["region"]["snippet"] = message(At.Source);
  return {{"physicalLocation", Physical},
          {"logicalLocations", Json::array({{{"name", At.Function}, {"kind", "function"}}})}};
}

Json resultOf(const check::Finding &Found, ProjectFiles &Project) {
  Json Result = {{"ruleId", Found.Check},
                 {"level", "error"},
                 {"message", message(Found.Message)},
                 {"occurrenceCount", Found.Count},
                 {"partialFingerprints", {{"weft/v1", check::fingerprintOf(Found)}}},
                 {"locations", Json::array()}};
  for (const check::Place &Each : Found.Places) {
    const bool IsRelated = &Each != Found.Places.data();
    Json Stack = Json::array();
    for (const check::Frame &At : Each.Frames)
      Stack.push_back({{"location", locationOf(At, Project)}});
    Json Own = {{"logicalLocations", Json::array({{{"name", Found.Kernel}, {"kind", "function"}}})}};
    if (!Stack.empty())
      Own = Stack.front()["location"];
    if (IsRelated) {
      Own["id"] = &Each - Found.Places.data();
      Own["message"] = message(Each.Note);
    }
    Result[IsRelated ? "relatedLocations" : "locations"].push_back(Own);
    if (Stack.size() > 1)
      Result["stacks"].push_back({{"message", message(IsRelated ? Each.Note : "the error")}, {"frames", Stack}});
  }
  // If one result has this list, all must.
  Result["suppressions"] = Found.Suppressed ? Json::array({{{"kind", "external"}}}) : Json::array();
  return Result;
}

} // namespace

std::string toSarif(const std::vector<check::Finding> &All, uint64_t Builds, uint64_t Launches) {
  Json Rules = Json::array(), Results = Json::array();
  for (const auto &[Name, Finds] : abi::CheckList)
    Rules.push_back({{"id", Name}, {"shortDescription", message(std::string(Finds))}});
  ProjectFiles Project;
  for (const check::Finding &Found : All)
    Results.push_back(resultOf(Found, Project));
  const Json Tool = {{"driver", {{"name", "Weft"}, {"version", WEFT_RELEASE}, {"rules", Rules}}}};
  const Json Whole = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", Json::array({{{"tool", Tool},
                                             {"columnKind", "unicodeCodePoints"},
                                             {"properties", {{"builds", Builds}, {"launches", Launches}}},
                                             {"results", Results}}})}};
  return Whole.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace weft::cli
