// Writes a launch as tables for reproducer.c.in, and its data as files beside that.
#include "Embedded.h"
#include "Judge.h"
#include "Outputs.h"
#include "Phrases.h"
#include "weft/capture/Folder.h"
#include "weft/capture/Log.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace weft::compare {
namespace {

using capture::ArgumentKind;
using capture::Form;

std::string literal(std::string_view Text) {
  std::string Result = "\"";
  for (const unsigned char C : Text)
    Result +=
        std::isprint(C) != 0 && C != '"' && C != '\\' && C != '?' ? std::string(1, C) : fmt::format("\\{:03o}", C);
  return Result + '"';
}

class Reproducer {
public:
  Reproducer(Replayer &Replays, std::string Folder, std::string Prelude)
      : Replays(Replays), Run(Replays.launch()), Folder(std::move(Folder)), Prelude(std::move(Prelude)) {}

  void write(const Judgement &Found) const {
    std::string Text = ReproducerTemplate;
    constexpr std::string_view Mark = "/* LAUNCH */\n";
    Text.replace(Text.find(Mark), Mark.size(), launch(Found) + program() + regions() + arguments() + fields());
    save("reproduce.c", Text);
  }

private:
  /// Returns the name as a literal.
  std::string save(const std::string &Name, std::string_view Bytes) const {
    capture::publishFile(Folder + '/' + Name, Bytes);
    return literal(Name);
  }

  template <class Reader> std::string savePieces(const std::string &Name, size_t Count, Reader Piece) const {
    std::ofstream File(Folder + '/' + Name, std::ios::binary);
    for (size_t Index = 0; Index < Count; ++Index)
      File << Piece(Index);
    if (!File.flush())
      throw capture::systemError("write", Folder + '/' + Name);
    return literal(Name);
  }

  std::string launch(const Judgement &Found) const {
    std::string Story = literal(fmt::format("Recorded on {}: {}\n", Found.Device, headline(Found)));
    for (const std::string &Line : particulars(Found))
      Story += "\n    " + literal("  " + Line + '\n');
    return fmt::format("static const char recorded[] = {};\n"
                       "static const char recorded_device[] = {}, kernel_name[] = {};\n"
                       "static const cl_uint dimensions = {};\n"
                       "static const size_t offset[3] = {{{}}}, global[3] = {{{}}}, local[3] = {{{}}};\n",
                       Story, literal(Run.Target.Name), literal(Run.Kernel), Run.Dimensions,
                       fmt::join(Run.Offset, ", "), fmt::join(Run.Global, ", "), fmt::join(Run.Local, ", "));
  }

  std::string program() const {
    static constexpr std::pair<const char *, const char *> Forms[] = {
        {"SOURCE", "cl"}, {"SPIRV", "spv"}, {"BINARY", "bin"}};
    const capture::Program Code = Replays.store().readProgram(Run.Code);
    std::string Rows;
    size_t Files = 0;
    const auto Add = [&](const char *Kind, const char *Suffix, const std::string &Bytes, const std::string &Text,
                         uint32_t Id) {
      Rows += fmt::format("    {{{}, {}, {}, {}}},\n", Kind, save(fmt::format("program-{}.{}", Files++, Suffix), Bytes),
                          literal(Text), Id);
    };
    for (const capture::Unit &Part : Code.Units) {
      for (const capture::Header &File : Part.Headers)
        Add("HEADER", "h", File.Text, File.Name, 0);
      // The program sets them from the last row up.
      std::for_each(Part.Constants.rbegin(), Part.Constants.rend(),
                    [&](const capture::Constant &Set) { Add("CONSTANT", "bin", Set.Bytes, "", Set.Id); });
      const auto [Kind, Suffix] = Forms[static_cast<size_t>(Part.Kind)];
      Add(Kind, Suffix, withPrelude(Prelude, Part.Text), Part.Options, 0);
    }
    return fmt::format("#define USES_SPIRV {:d}\n#define LINKS {:d}\nstatic const char link_options[] = {};\n"
                       "static const struct part parts[] = {{\n{}    {{END}}}};\n",
                       std::ranges::count(Code.Units, Form::SpirV, &capture::Unit::Kind) != 0,
                       Code.Units.size() > 1 || !Code.Units[0].Headers.empty() || !Code.LinkOptions.empty(),
                       literal(Code.LinkOptions), Rows);
  }

  std::string regions() const {
    static constexpr const char *Kinds[] = {"BUFFER", "IMAGE", "SHARED"};
    std::string Rows;
    for (uint32_t Index = 0; Index < Run.Regions.size(); ++Index) {
      const capture::Region &Memory = Run.Regions[Index];
      const capture::Contents &Before = Memory.Before;
      const std::string Input = savePieces(fmt::format("memory-{}.input", Index), Before.Pieces.size(),
                                           [&](size_t Piece) { return Replays.store().readPiece(Before, Piece); });
      const std::string Expected =
          Replays.results()[Index] == Before
              ? Input
              : savePieces(fmt::format("memory-{}.expected", Index), Before.Pieces.size(),
                           [&](size_t Piece) { return Replays.memory().readPiece(Index, Piece); });
      Rows += fmt::format("    {{{}, {}, {}, {:#x}, {:#x}, {:#x}, {:#x}, {{{}}}}},\n",
                          Kinds[static_cast<size_t>(Memory.Kind)], Input, Expected, Memory.Address, Memory.Image.Type,
                          Memory.Image.ChannelOrder, Memory.Image.ChannelType, fmt::join(Memory.Image.Pixels, ", "));
    }
    return fmt::format("#define USES_SVM {:d}\nstatic const struct region regions[] = {{\n{}    {{END}}}};\n",
                       std::ranges::count(Run.Regions, capture::RegionKind::Shared, &capture::Region::Kind) != 0, Rows);
  }

  std::string arguments() const {
    static constexpr const char *Kinds[] = {"VALUE", "VALUE", "MEMORY", "SAMPLER"};
    std::string Rows;
    for (const capture::Argument &Given : Run.Arguments) {
      const bool HasBytes = Given.Kind == ArgumentKind::Value;
      const bool IsMemory = Given.Kind == ArgumentKind::Memory;
      Rows += fmt::format("    {{{}, {}, {}, {}, {}, {}, {:#x}, {:#x}}},\n", Kinds[static_cast<size_t>(Given.Kind)],
                          HasBytes ? literal(Given.Bytes) : "NULL", HasBytes ? Given.Bytes.size() : Given.Size,
                          IsMemory ? Given.Region : 0, Given.Offset, Given.Sampling.Normalized,
                          Given.Sampling.Addressing, Given.Sampling.Filter);
    }
    return "static const struct argument arguments[] = {\n" + Rows + "    {END}};\n";
  }

  std::string fields() const {
    static constexpr const char *Kinds[] = {"UNSIGNED", "SIGNED", "FLOAT"};
    const std::vector<Parameter> &Parameters = Replays.parameters();
    std::string Rows;
    for (uint32_t Region = 0; Region < Run.Regions.size(); ++Region)
      for (const Output &Of : outputsOf(Run, Region, Parameters))
        for (const abi::Field &Part : Of.Layout.Fields)
          Rows += fmt::format("    {{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}},\n", literal(Of.Name),
                              literal(Part.Name), Region, Of.Begin, Of.End, Of.Origin, Of.Layout.Size, Part.Offset,
                              Part.Count, Kinds[static_cast<size_t>(Part.Kind)], Part.Bytes);
    return "static const struct field fields[] = {\n" + Rows + "    {NULL}};\n";
  }

  Replayer &Replays;
  const capture::Launch &Run;
  std::string Folder;
  std::string Prelude;
};

/// Narrows the range, and returns macros through which the kernel still sees the whole.
std::string cutToGroup(capture::Launch &Run, const Judgement &Found, const capture::Program &Code) {
  const auto Shows =
      std::ranges::find_if(Found.Differences, [](const Difference &Part) { return Part.Story && Part.Story->Store; });
  if (Shows == Found.Differences.end())
    throw std::runtime_error("no group of this launch stores an unexplained value");
  if (std::ranges::count(Code.Units, Form::Source, &capture::Unit::Kind) != std::ssize(Code.Units))
    throw std::runtime_error("only a launch of a program with source can be cut to one group");
  const capture::Extent &Group = Shows->Story.value().Group;
  capture::Extent Groups{1, 1, 1}, Global{1, 1, 1}, Offset{};
  for (uint32_t D = 0; D < Run.Dimensions; ++D) {
    const uint64_t Size = Found.Local[D], Start = Group[D] * Size;
    std::tie(Groups[D], Global[D], Offset[D]) =
        std::tuple((Run.Global[D] + Size - 1) / Size, Run.Global[D], Run.Offset[D]);
    Run.Offset[D] += Start;
    Run.Global[D] = Run.Local[D] = std::min(Size, Run.Global[D] - Start);
  }
  const auto Fixed = [](const char *Name, const capture::Extent &Sizes, uint64_t Beyond) {
    return fmt::format("#define {}(d) ((size_t)((d) == 0 ? {} : (d) == 1 ? {} : (d) == 2 ? {} : {}))\n", Name, Sizes[0],
                       Sizes[1], Sizes[2], Beyond);
  };
  capture::Extent Enqueued{1, 1, 1};
  std::copy_n(Found.Local.begin(), Run.Dimensions, Enqueued.begin());
  return Fixed("get_group_id", Group, 0) + Fixed("get_num_groups", Groups, 1) + Fixed("get_global_size", Global, 1) +
         Fixed("get_global_offset", Offset, 0) + Fixed("get_enqueued_local_size", Enqueued, 1) +
         fmt::format("#define get_global_linear_id() (get_global_id(0) - {} + {} * (get_global_id(1) - {} + {} * "
                     "(get_global_id(2) - {})))\n",
                     Offset[0], Global[0], Offset[1], Global[1], Offset[2]);
}

} // namespace

Judgement extractLaunch(const std::string &Folder, uint64_t Number, const Options &Chosen, bool OneGroup,
                        const std::string &Into) {
  capture::LogReader Log(Folder);
  std::optional<capture::Launch> Run;
  for (uint64_t Seen = 0; Seen < Number; ++Seen)
    if (Run = Log.next(); !Run)
      throw std::runtime_error("the capture " + Folder + " has " + counted(Seen, "launch"));
  Replayer Replays(Folder, Chosen);
  Judgement Found = judge(Replays, Run.value(), Chosen.Within);
  std::string Prelude;
  if (OneGroup) {
    Prelude = cutToGroup(Run.value(), Found, Replays.store().readProgram(Run.value().Code));
    Replays.choose(Run.value(), Prelude);
  }
  if (Found.Outcome == Verdict::NotRecorded || Found.Outcome == Verdict::NotReplayed || !Replays.run().Failure.empty())
    throw std::runtime_error(printable(fmt::format("launch {} has no reference results: {}", Number, Found.Remark)));
  Reproducer(Replays, Into, Prelude).write(Found);
  return Found;
}

} // namespace weft::compare
