#pragma once

namespace llvm {
class Argument;
} // namespace llvm

namespace weft::compiler {

/// Whether the kernel adds to this parameter an offset that it has made from the addresses of other objects, as in
/// `a[b - a + i]`.
bool addsOtherAddresses(llvm::Argument &Buffer);

} // namespace weft::compiler
