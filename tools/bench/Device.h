// The little of OpenCL that the workloads need. Every failure is an exception.
#pragma once

#include <CL/cl.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weft::bench {

using Memory = std::shared_ptr<_cl_mem>;
using Program = std::shared_ptr<_cl_program>;
using Range = std::vector<size_t>;

/// The text of kernels/NAME.cl, which the build puts into the program.
std::string_view kernelSource(std::string_view Name);

/// Stands for a `local` argument.
struct LocalBytes {
  size_t Size;
};

/// A kernel with its range and arguments. Calling it enqueues it.
class Launch {
public:
  /// An empty Local leaves the choice to the driver.
  Launch(cl_command_queue Queue, const Program &Code, const char *Name, Range Global, Range Local);

  template <typename... Ts> Launch &arguments(const Ts &...Values) {
    cl_uint Index = 0;
    (set(Index++, Values), ...);
    return *this;
  }
  template <typename T> void set(cl_uint Index, const T &Value) { setBytes(Index, sizeof Value, &Value); }
  void set(cl_uint Index, LocalBytes Bytes) { setBytes(Index, Bytes.Size, nullptr); }
  void set(cl_uint Index, const Memory &Object);
  void resize(Range NewGlobal) { Global = std::move(NewGlobal); }
  void operator()() const;
  /// Gives what enqueues it Count times: from a command buffer, or one by one on a driver that has none.
  std::function<void()> repeated(int Count) const;

private:
  void setBytes(cl_uint Index, size_t Size, const void *Value);

  cl_command_queue Queue;
  std::shared_ptr<_cl_kernel> Kernel;
  Range Global, Local;
  std::vector<Memory> Retained;
};

/// The first device of the first platform, with an in-order queue.
class Device {
public:
  Device();

  /// The device's name and its driver's version.
  std::string describe() const;

  Program build(std::string_view Source) const;
  Launch launch(const Program &Code, const char *Kernel, Range Global, Range Local = {}) const {
    return {Queue.get(), Code, Kernel, std::move(Global), std::move(Local)};
  }
  /// Builds kernels/FILE.cl first.
  Launch launch(std::string_view File, const char *Kernel, Range Global, Range Local = {}) const {
    return launch(build(kernelSource(File)), Kernel, std::move(Global), std::move(Local));
  }

  template <typename T> Memory upload(const std::vector<T> &Data) const {
    return createBuffer(Data.size() * sizeof(T), Data.data());
  }
  template <typename T> Memory zeros(size_t Count) const { return upload(std::vector<T>(Count)); }
  Memory createImage(cl_image_format Format, size_t Width, size_t Height, const void *Pixels) const;

  /// Of an image too.
  template <typename T> std::vector<T> download(const Memory &Object, size_t Count) const {
    std::vector<T> Data(Count);
    read(Object, Count * sizeof(T), Data.data());
    return Data;
  }
  /// Zeroes the first Words 32-bit words.
  void clear(const Memory &Buffer, size_t Words) const;
  void copy(const Memory &From, const Memory &To, size_t Bytes) const;
  void finish() const;

private:
  Memory createBuffer(size_t Bytes, const void *Data) const;
  void read(const Memory &Object, size_t Bytes, void *Data) const;

  cl_device_id Id = nullptr;
  std::shared_ptr<_cl_context> Context;
  std::shared_ptr<_cl_command_queue> Queue;
};

} // namespace weft::bench
