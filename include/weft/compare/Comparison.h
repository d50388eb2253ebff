// Sets the launches of a capture beside the reference. Faults of the capture are thrown as std::runtime_error.
#pragma once

#include "weft/abi/ScalarKernel.h"
#include "weft/capture/Records.h"

#include <functional>
#include <map>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): OpenCL's name.
struct _cl_platform_id;

namespace weft::compare {

/// From the best to the worst.
enum class Verdict : uint8_t { Agrees, Allowed, NotRecorded, NotReplayed, Undefined, Unexplained };

using abi::scalar::Cause;
using abi::scalar::SourceLine;

struct Wording {
  const char *Key; ///< For programs. It never changes.
  const char *Phrase;
};

Wording wordingOf(Verdict Outcome);
Wording wordingOf(Cause Reason);

struct Place {
  std::string Name; ///< Such as "bodies[7].position[2]".
  int64_t Element = 0;
  std::string Vendor;
  std::string Reference;
};

struct Contribution {
  SourceLine Line;
  uint32_t Percent = 0; ///< Of the bound's width.
};

/// How an unexplained value came about.
struct Account {
  std::string Low, High; ///< Its bound. Both are empty where the order of atomics decides its place.
  bool MayBeNan = false;
  std::optional<SourceLine> Store; ///< None if the kernel leaves it alone; with the number 0 if there are no lines.
  capture::Extent Group{};
  std::vector<Contribution> Contributions;
};

/// Where the differences lie: the elements in rows, in the shape of the image or the range where they have it.
struct Map {
  struct Cell {
    uint32_t Differing = 0;
    bool HasUnexplained = false;
  };

  uint64_t Width = 0; ///< In elements.
  uint64_t Height = 0;
  uint32_t Columns = 0;
  std::vector<Cell> Cells; ///< Empty in all but the first launches of a verdict.
};

/// How the memory of one argument differs. Distances are in ULPs for floats, and in ones for integers.
struct Difference {
  std::string Name;
  std::string Type;
  std::optional<uint32_t> Argument; ///< None for memory that is reached through pointers.
  uint64_t Values = 0;
  uint64_t Differing = 0;
  uint64_t Unexplained = 0;
  uint64_t LargestDistance = 0; ///< The maximum stands for a NaN against a number.
  double LargestGap = 0;
  bool HasFloats = false;
  Place First;
  std::optional<Place> FirstUnexplained;
  std::vector<uint64_t> Histogram; ///< Of distances up to 1, 2, 4, 8...
  Map Where;
  uint64_t BeyondJudging = 0;          ///< Within a bound that says little, or that hangs on an uncertain branch.
  uint64_t Undefined = 0;              ///< Within the reach of a finding.
  std::optional<uint64_t> MedianBound; ///< Of the values that differ: half its width.
  std::optional<Account> Story;        ///< Of FirstUnexplained.
};

struct Explanation {
  std::vector<Cause> Causes; ///< Several if they explain these values only together.
  uint64_t Values = 0;
  std::string Variation; ///< For `weft run --reference --vary`, if one replay gave all of Values exactly.
  std::vector<std::string> Functions;
};

/// One of the checker's.
struct Finding {
  std::string Check;
  std::string Message;
  std::string Report;
  std::array<uint32_t, 2> Position{}; ///< The line and the column.
};

/// An argument, or memory that a launch reaches through pointers.
struct Input {
  std::string Name;
  capture::Digest Contents{};
  std::optional<capture::History> Origin; ///< None for a value.
};

struct Judgement {
  uint64_t Number = 0; ///< From 1, in the order of the capture.
  std::string Kernel;
  std::string Device;
  std::string Range;
  Verdict Outcome = Verdict::Agrees;
  std::string Remark; ///< Why it was not compared, or what else the reader must know.
  std::vector<Difference> Differences;
  std::vector<Explanation> Explanations;
  std::vector<Finding> Findings;
  std::vector<Input> Given;
  capture::Digest Code{}, Inputs{}, Results{}, ReferenceResults{};
  capture::Extent Local{};   ///< That the bounds were worked out with.
  bool HasVariables = false; ///< So it rests on the launches before it.
};

struct Comparison {
  std::string Folder;
  std::vector<std::string> Command;
  std::string CutShort; ///< How the capture ended, unless its command did so of its own accord.
  std::vector<Judgement> Launches;
  uint64_t LeftOut = 0;                           ///< By Options::Sample.
  std::map<capture::Digest, std::string> Sources; ///< Of the launches that differ.
};

/// A float within any of these counts as equal.
struct Tolerance {
  uint64_t Ulps = 0;
  double Absolute = 0;
  double Relative = 0;
};

struct Options {
  _cl_platform_id *(*OpenWeft)() = nullptr; ///< Called in child processes only.
  Tolerance Within;
  uint32_t Seconds = 600;           ///< For one replay.
  std::vector<std::string> Kernels; ///< Shell patterns; none for all kernels.
  std::vector<uint64_t> Numbers;    ///< None for all launches.
  uint64_t Sample = 0;              ///< Launches of each kernel; 0 for all.
  uint32_t Jobs = 0;                ///< 0 for the number of CPUs.
  uint64_t Mebibytes = 0;           ///< For all jobs together; 0 for half of the machine's.
};

using Progress = std::function<void(uint64_t Number, uint64_t Total, const std::string &Kernel)>;

/// Forks, so the process must not have loaded a driver. Progress is called from several threads, one at a time.
Comparison compareCapture(const std::string &Folder, const Options &Chosen, const Progress &Starting);

/// Writes a launch, its data and the reference's results into an empty folder, as a C program.
Judgement extractLaunch(const std::string &Folder, uint64_t Number, const Options &Chosen, bool OneGroup,
                        const std::string &Into);

} // namespace weft::compare
