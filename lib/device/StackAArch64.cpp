#include "Stack.h"

namespace weft::device {

// swapcontext would make system calls for the signal mask. Marked as a signal's frame, this one does not stop a
// debugger that finds the callers at lower addresses.
[[gnu::naked]] void callOnStack(const void * /*State*/, StackFunction /*Function*/, std::byte * /*Top*/) {
  asm(R"(
    .cfi_signal_frame
    stp x29, x30, [sp, -16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, sp
    .cfi_def_cfa_register x29
    mov sp, x2
    blr x1
    mov sp, x29
    ldp x29, x30, [sp], 16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret)");
}

} // namespace weft::device
