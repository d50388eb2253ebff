#pragma once

#include "weft/abi/Requests.h"

#include <llvm/Support/Error.h>

#include <functional>
#include <memory>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace weft::compiler {

struct LoweredKernel {
  std::unique_ptr<llvm::Module> Module;
  llvm::Function *Kernel = nullptr;
};

/// Lets a caller change code while it is still as the source has it.
struct LoweringHooks {
  std::function<void(llvm::Function &)> BeforeInlining; ///< For each of the program's own functions.
  std::function<void(llvm::Function &)> AfterInlining;  ///< Nothing is erased yet, nor are variables replaced.
  std::function<void(llvm::Function &)> BeforeInliningBuiltin;
};

/// Makes a self-contained module for one work-item of the requested kernel. For Inlining, see abi::Schedule.
///
/// Ensures:
/// - The kernel and its routines are the only functions with a body. They also call LLVM's intrinsics and those of
///   kernel-lib/intrinsics.h. Nothing is optimised beyond what inlining folds.
/// - Parameter I stands for argument I. A struct is a `noalias readonly` pointer to its bytes in the argument block.
///   Images, samplers and events are pointers. The uses of fixed arguments are constants.
/// - `local` variables are still globals of address space 3. Program-scope variables are gone.
/// - Each result has one value, once finishValues has replaced the marks of NaNs.
/// - Integer division cannot trap, contraction is decided, and no convention or attribute of spir64 remains.
llvm::Expected<LoweredKernel> lowerKernel(const abi::GenerateRequest &Request, llvm::LLVMContext &Context,
                                          const LoweringHooks &Hooks = {}, uint32_t Inlining = UINT32_MAX);

} // namespace weft::compiler
