// What the compiler tells the runtime about checked code: the memory that it reaches, and the places that it checks.
#pragma once

#include "weft/abi/Checks.h"
#include "weft/abi/Encoding.h"

namespace weft::abi {

/// Checked code exports its table under this name: a 64-bit count of bytes, and then the encoded bytes.
inline constexpr char CheckTableSymbol[] = "weft_checks";

/// How an access takes part in races.
enum class Touch : uint8_t { Read, Write, AtomicRead, AtomicWrite };
inline constexpr unsigned TouchCount = 4;

constexpr bool isWrite(Touch How) { return How == Touch::Write || How == Touch::AtomicWrite; }

/// In shadow memory: a byte that nobody has written, and in global memory one that was computed from such.
inline constexpr uint8_t NeverWritten = 0x80, DerivedBit = 0x40;

enum class ObjectKind : uint8_t { Unknown, Buffer, Image, ProgramVariable, LocalArgument, Local, Private, Constant };

/// The number of the object that stands for all memory which the kernel reaches by address alone.
inline constexpr uint32_t UnknownObject = 0;

struct ObjectDescription {
  ObjectKind Kind = ObjectKind::Unknown;
  std::string Name;      ///< May be empty.
  uint64_t Position = 0; ///< An argument's index, or a program variable's offset.
  uint64_t Size = 0;     ///< Unless the launch decides it.
  bool IsReadOnly = false;
  /// The code keeps track of which bytes have been written. A variable is then twice its size, and the second half says
  /// so.
  bool HasShadow = false;
  bool IsUnwatched = false; ///< It may be written where no check sees that.
  uint32_t Touches = 0;     ///< A bit for each Touch that the code makes, where work-items share it.
  uint32_t Granule = 16;    ///< A power of two that divides the offset and the size of all those accesses.

  bool isLocal() const { return Kind == ObjectKind::Local || Kind == ObjectKind::LocalArgument; }
  bool isGlobal() const { return Kind <= ObjectKind::ProgramVariable; }
  bool hasFixedSize() const { return Kind == ObjectKind::ProgramVariable || Kind >= ObjectKind::Local; }
};

inline constexpr uint32_t NoFrame = UINT32_MAX;

struct SourceFrame {
  std::string File;
  uint32_t Line = 0;
  uint32_t Column = 0;
  std::string Function;
  std::string Source; ///< The text of the line, if the program holds it.
  uint32_t Caller = NoFrame;
};

enum class SiteKind : uint8_t {
  Access,
  ImageAccess,
  Division,
  Rule, ///< Up to 32 in a row share their calls, whose operand has a bit for each.
  Atomic,
  // What all of a group or sub-group must reach.
  Barrier,
  Collective,
  Copy,
  SubGroupFunction,
  // Where an uninitialised value would start, and where it would do harm.
  Origin,
  Branch,
  Address,
  Output,
  Combination,
  // For coverage.
  Line, ///< Those after it whose Bytes are 0 share its calls.
  Fork, ///< Its Bytes are the number of its ways.
};

struct CheckSite {
  SiteKind Kind = SiteKind::Access;
  uint32_t Frame = NoFrame;
  Touch How = Touch::Read;
  uint32_t Object = UnknownObject;
  uint64_t Bytes = 0; ///< For an image, the number of coordinates.
  uint64_t Alignment = 1;
  bool IsDynamic = false; ///< The object and the bytes are operands of its calls.
  bool HasValue = false;  ///< A write whose calls say what it stores; an output that is more than a copy.
  bool IsGlobal = false;  ///< An origin or an output that may be in global memory.
  uint8_t Tag = 0;        ///< Of an origin: what its uninitialised bytes are marked with. Far origins may share one.
  Check Broken{};         ///< Of a rule, as is the text.
  std::string Text;
};

/// The two kinds of memory that barriers order, by number.
enum FenceSpace : unsigned { LocalFence, GlobalFence };

struct CheckTable {
  uint32_t Checks = 0;
  std::vector<ObjectDescription> Objects;
  std::vector<SourceFrame> Frames;
  std::vector<CheckSite> Sites;
  std::array<bool, 2> HasBarriers{};         ///< By FenceSpace.
  std::array<bool, 2> HasSubGroupBarriers{}; ///< Likewise.
  bool HandsOver = false;                    ///< Work-items may order their accesses by atomics.
  bool RunsInWarps = false;                  ///< Each vector is one, and counts as a sub-group.
  bool Locates = false;                      ///< It calls CheckedLaunch::Locate.
};

WEFT_FIELDS(ObjectDescription, Kind, Name, Position, Size, IsReadOnly, HasShadow, IsUnwatched, Touches, Granule)
WEFT_FIELDS(SourceFrame, File, Line, Column, Function, Source, Caller)
WEFT_FIELDS(CheckSite, Kind, Frame, How, Object, Bytes, Alignment, IsDynamic, HasValue, IsGlobal, Tag, Broken, Text)
WEFT_FIELDS(CheckTable, Checks, Objects, Frames, Sites, HasBarriers, HasSubGroupBarriers, HandsOver, RunsInWarps,
            Locates)

} // namespace weft::abi
