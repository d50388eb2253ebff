// What the runtime hands to a compiled kernel. Generated code reads these records by offset.
#pragma once

#include <cstdint>

namespace weft::abi {

/// How one argument of a printf call is stored.
struct PrintArgument {
  enum class Class : uint8_t { Integer, Float, Pointer };
  Class Kind;
  uint8_t ElementBytes;
  uint16_t Elements;
  uint32_t Offset; ///< From the start of the call's values.
};

struct Launch;

/// Formats one printf call. Runs on any worker; returns what printf returns in a kernel: 0, or -1 on failure.
using PrintFunction = int32_t (*)(const Launch *, const char *Format, const PrintArgument *Arguments, uint32_t Count,
                                  const void *Values);

/// Does one abi::Service for one work-item. Runs on any worker.
using ServiceFunction = uint64_t (*)(const Launch *, uint32_t What, uint64_t Handle, uint64_t Value, uint32_t Index,
                                     uint32_t Bytes, void *Data);

/// One launch. Dimensions that it does not use have size 1 and offset 0.
struct Launch {
  const void *Arguments; ///< Laid out as the kernel's ArgumentDescriptions say; aligned to MemoryAlignment.
  uint64_t GlobalOffset[3];
  uint64_t GlobalSize[3];
  uint64_t LocalSize[3];       ///< Of a whole group. The last group of a dimension may be smaller.
  uint64_t NumGroups[3];       ///< GlobalSize / LocalSize, rounded up.
  uint64_t LocalArgumentBytes; ///< What all `local` arguments take together.
  uint64_t ScratchBytes;       ///< VariantDescription::scratchBytes(LocalSize).
  void *ProgramVariables;      ///< The program's own ProgramDescription::VariableBytes.
  PrintFunction Print;
  void *PrintState; ///< For Print alone.
  ServiceFunction Serve;
  void *ServiceState; ///< For Serve alone.
  uint32_t WorkDim;
};

/// The alignment of the largest OpenCL type, and so of every block that the runtime gives to a kernel.
inline constexpr uint64_t MemoryAlignment = 128;

/// Kernels read and rewrite this many bytes before and after LocalArguments and Scratch, in place of using masks.
inline constexpr uint64_t ScratchMargin = 4096;

/// Inactive lanes read up to this many bytes from a pointer argument, if it points past the start of its allocation.
inline constexpr uint64_t AllocationMargin = 128;

/// Runs the groups [First, End), numbered with dimension 0 running fastest. LocalArguments and Scratch belong to the
/// calling thread. The floating-point mode must be the default one.
using KernelEntry = void (*)(const Launch *, uint64_t First, uint64_t End, void *LocalArguments, void *Scratch);

/// The one symbol that a kernel's shared object must export.
inline constexpr char EntrySymbol[] = "weft_entry";

} // namespace weft::abi
