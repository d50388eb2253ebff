// What both programs know about SPIR-V: what the device takes, and the little of a module that the host must read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::abi {

/// The file beside weftc without which the device has no IL.
inline constexpr char SpirVLibrary[] = "spirv/libweft-spirv.so";

/// The device reports SPIR-V 1.0 to 1.N.
inline constexpr uint32_t NewestSpirVMinorVersion = 6;

/// Starts the format of the printf call that reports a failed assertion. No valid format starts so. Binaries store it.
inline constexpr char AssertionMark[] = "%!";

/// The OpenCL extensions that the device has exactly when that file is there.
std::vector<std::string> spirVFeatures();

/// The answers to the queries of cl_khr_spirv_queries. The strings are static.
struct SpirVSupport {
  std::vector<const char *> InstructionSets;
  std::vector<const char *> Extensions;
  std::vector<uint32_t> Capabilities;
};

/// For a device with these extensions and OpenCL C features.
SpirVSupport spirVSupport(std::span<const std::string> Features);

/// A module whose header is right and whose instructions fill it exactly. It has not been validated.
struct SpirVModule {
  struct Constant {
    uint32_t Id;
    uint32_t Bytes;  ///< What clSetProgramSpecializationConstant must give: 1 for a Boolean.
    size_t Position; ///< Of its instruction, in Words.
  };

  static constexpr size_t HeaderWords = 5;

  /// Gives nothing for bytes that are not such a module. Takes either byte order.
  static std::optional<SpirVModule> read(std::string_view Bytes);

  std::vector<uint32_t> Words;
  std::vector<Constant> Constants; ///< Several may have one id.
  std::vector<uint32_t> Capabilities;
  uint32_t AddressingModel = 0;
  uint32_t MemoryModel = 0;
};

} // namespace weft::abi
