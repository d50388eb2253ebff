#pragma once

namespace weft::abi {

/// Starts the format of a printf call that prints nothing and makes the launch fail. The rest of the format is the
/// reason. No valid format starts so. Binaries store it.
inline constexpr char FailureMark[] = "%?weft: ";

} // namespace weft::abi
