#pragma once

#include "OpenCl.h"

#include <memory>

namespace weft::cli {

/// Builds and runs small programs on any driver's device. Each has one kernel, `k`.
class Workbench {
public:
  template <class Handle> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

  explicit Workbench(cl_device_id Target);
  Workbench(const Workbench &) = delete;
  Workbench &operator=(const Workbench &) = delete;

  /// What clBuildProgram returns, or else clCreateKernel.
  cl_int tryBuild(const std::string &Source, const std::string &Options = "");
  void build(const std::string &Source, const std::string &Options = "");

  /// Of the program that was built last.
  cl_kernel kernel() const { return Kernel.get(); }
  /// Gives all its arguments one buffer of so many zeros, and returns what that then holds.
  std::vector<cl_int> run(size_t Items, size_t Group, size_t Words);

private:
  void check(cl_int Status, const char *Step) const;

  cl_device_id Device;
  const cl_icd_dispatch &Cl;
  std::string Reason; ///< Of the last failure.
  Owned<cl_context> Context;
  Owned<cl_command_queue> Queue;
  Owned<cl_kernel> Kernel;
};

} // namespace weft::cli
