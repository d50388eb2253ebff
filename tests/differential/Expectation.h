// What the reference found out about a launch: all that is needed to repeat it on a device and judge the result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::differential {

/// Use of a buffer is recorded for blocks of this size, which is also the alignment that the device asks of one.
inline constexpr uint64_t BlockBytes = 128;

enum class BlockUse : uint8_t { None, Read, Written };

struct ExpectedArgument {
  enum class Role : uint8_t { Value, Buffer, SameBuffer, Local };
  Role Kind = Role::Value;
  std::string Name;
  uint64_t Number = 0;        ///< The bytes of a local argument; the index of the argument that SameBuffer repeats.
  std::string Before;         ///< A value, or a buffer up to the last block that the kernel uses.
  std::string After;          ///< Empty for a buffer that the kernel does not write.
  std::vector<BlockUse> Uses; ///< For each block of Before.
  bool MayDiffer = false;     ///< Its contents afterwards are not judged.
};

using Expectation = std::vector<ExpectedArgument>;

} // namespace weft::differential
