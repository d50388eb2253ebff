#include "Stack.h"

namespace weft::device {

// swapcontext would make system calls for the signal mask. Marked as a signal's frame, this one does not stop a
// debugger that finds the callers at lower addresses.
[[gnu::naked]] void callOnStack(const void * /*State*/, StackFunction /*Function*/, std::byte * /*Top*/) {
  asm(R"(
    .cfi_signal_frame
    push %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    mov %rdx, %rsp
    call *%rsi
    leave
    .cfi_def_cfa %rsp, 8
    ret)");
}

} // namespace weft::device
