#include "Coverage.h"

#include "Reporter.h"
#include "weft/build/Compiler.h"
#include "weft/check/CoverageLog.h"
#include "weft/check/Utf8.h"
#include "weft/process/ForkSafe.h"
#include "weft/settings/Settings.h"

#include <nlohmann/json.hpp>

#include <utility>

namespace weft::check {
namespace {

using nlohmann::json;

void logUnlogged();

struct Pending {
  Pending() { std::atexit(logUnlogged); }
  void forgetParent() { Unlogged.clear(); }

  Coverage Unlogged; ///< A place stays once it has been seen.
};

void logUnlogged() {
  const ForkSafe<Pending> All;
  Coverage Due;
  for (auto &[Path, File] : All->Unlogged)
    for (auto &[Place, Count] : File.Counts)
      if (Count != 0)
        Due[Path].Counts[Place] = std::exchange(Count, 0);
  if (!Due.empty())
    appendToLog(settings().CoverageLog, toLogLine(Due));
}

} // namespace

void addCoverage(const std::shared_ptr<const abi::CheckTable> &Table, const Counts &OfLaunch) {
  bool IsNew = false;
  for (const auto &[Key, Count] : OfLaunch) {
    const ForkSafe<Pending> All;
    const auto Shares = [&](size_t Site) {
      return Table->Sites[Site].Kind == abi::SiteKind::Line && Table->Sites[Site].Bytes == 0;
    };
    for (size_t Site = Key.first; Site == Key.first || (Site < Table->Sites.size() && Shares(Site)); ++Site) {
      const abi::CheckSite &Own = Table->Sites[Site];
      if (Own.Frame == abi::NoFrame)
        continue;
      const abi::SourceFrame &At = Table->Frames[Own.Frame];
      const uint32_t Column = Own.Kind == abi::SiteKind::Fork ? std::max(At.Column, 1U) : 0;
      const auto [Entry, IsFirst] = All->Unlogged[At.File].Counts.try_emplace({At.Line, Column, Key.second});
      Entry->second += Count;
      IsNew |= IsFirst;
    }
  }
  if (IsNew)
    logUnlogged();
}

void announceProgram(const std::string &Bitcode) {
  Coverage Empty;
  for (const abi::CoveredFile &File : build::askCompiler(abi::InventoryRequest{Bitcode}).Files) {
    FileCoverage &Own = Empty[File.Path];
    Own.Text = asUtf8(File.Text);
    for (const auto [Line, Column, Ways] : File.Places)
      for (uint32_t Way = 0; Way < std::max(Ways, 1U); ++Way)
        Own.Counts[{Line, Ways != 0 ? std::max(Column, 1U) : 0, Way}] = 0;
  }
  appendToLog(settings().CoverageLog, toLogLine(Empty));
}

std::string toLogLine(const Coverage &Some) {
  json Whole = json::object();
  for (const auto &[Path, File] : Some)
    Whole[Path] = {{"text", File.Text}, {"counts", File.Counts}};
  return Whole.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

void addLogLine(std::string_view Line, Coverage &Into) try {
  const json Whole = json::parse(Line);
  for (const auto &[Path, File] : Whole.items()) {
    FileCoverage &Own = Into[Path];
    if (Own.Text.empty())
      Own.Text = File.at("text");
    for (const auto &[Place, Count] : File.at("counts").get<decltype(Own.Counts)>())
      Own.Counts[Place] += Count;
  }
} catch (const json::exception &) {
  return;
}

} // namespace weft::check
