// What the compiler tells the runtime about a program, before any machine code exists.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weft::abi {

/// The lanes of a sub-group, on every CPU, unless the kernel requires another size.
inline constexpr uint32_t DefaultSubGroupSize = 16;

/// What an argument is, and so what its place in the argument block holds.
enum class ArgumentKind : uint8_t {
  Value,           ///< Its bytes: a scalar, vector or struct.
  GlobalPointer,   ///< An address.
  ConstantPointer, ///< An address.
  LocalPointer,    ///< A 64-bit offset into the entry's LocalArguments, a multiple of MemoryAlignment.
  Image,           ///< The address of an ImageDescriptor.
  Sampler,         ///< 64 bits of flags.
  Pipe,            ///< An address that only the runtime follows.
  DeviceQueue,     ///< 64 bits that only the runtime reads.
};

struct ArgumentDescription {
  ArgumentKind Kind = ArgumentKind::Value;
  uint32_t Offset = 0;    ///< In the argument block.
  uint32_t Size = 0;      ///< In the argument block.
  bool IsInteger = false; ///< A scalar integer, on which a hot kernel may be specialised.
  std::string Name;
  std::string TypeName;
  uint32_t AccessQualifier = 0; ///< A cl_kernel_arg_access_qualifier.
  uint32_t TypeQualifiers = 0;  ///< A cl_kernel_arg_type_qualifier.
  uint32_t ImageType = 0;       ///< For an image, the cl_mem_object_type that it takes.
};

struct KernelDescription {
  std::string Name;
  std::string Attributes; ///< As CL_KERNEL_ATTRIBUTES gives them.
  std::vector<ArgumentDescription> Arguments;
  uint32_t ArgumentBytes = 0;
  std::array<uint32_t, 3> RequiredLocalSize{}; ///< Zeros where none is required.
  uint32_t RequiredSubGroupSize = 0;
  uint64_t LocalBytes = 0;   ///< Of the `local` variables that it reaches, without its arguments.
  uint64_t PrivateBytes = 0; ///< For each work-item; an upper bound.
  bool RequiresUniformGroups = true;
  bool UsesPrintf = false;
  bool EnqueuesKernels = false; ///< Or uses any other part of device-side enqueue.
};

/// A program-scope variable that the host may read and write: a device_global of SYCL.
struct HostVariable {
  std::string Name;
  uint64_t Offset = 0;
  uint64_t Size = 0;
};

/// Covers all of the bitcode that can affect one kernel's code.
struct KernelDigest {
  std::string Name;
  std::array<uint64_t, 2> Value{};
};

struct ProgramDescription {
  std::vector<KernelDescription> Kernels;
  uint64_t VariableBytes = 0;  ///< Of program-scope variables, which the runtime allocates zeroed, once per program.
  bool HasInitializer = false; ///< InitializerKernel must run once, as one work-item, before any other.
  bool HasArgumentInfo = false;
  std::vector<HostVariable> HostVariables;
  /// What kernels enqueue. The first argument of each is a value, the block's variables, and the others are `local`.
  std::vector<KernelDescription> Blocks;
  bool HasConstructors = false; ///< InitializerKernel calls them.
  bool HasDestructors = false;  ///< FinalizerKernel must run once, as one work-item, after all others.
  bool HasDebugInfo = false;
  std::vector<KernelDigest> Digests; ///< A kernel without one depends on all of the bitcode.
};

// These take no arguments, and are not among the program's Kernels.
inline constexpr char InitializerKernel[] = "weft.initialize";
inline constexpr char FinalizerKernel[] = "weft.finalize";

enum class ModuleKind : uint8_t { Object, Library, Executable };

/// A program in the form that is the same on every CPU. A program binary stores this.
struct PortableModule {
  ModuleKind Kind = ModuleKind::Object;
  std::string Bitcode;
  ProgramDescription Description; ///< Of an executable only.
  /// An encoded CompileRequest for each unit, with all that it includes. Empty unless all units have one.
  std::vector<std::string> Recipes;
  std::string LinkOptions;
};

} // namespace weft::abi
