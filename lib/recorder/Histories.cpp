#include "Histories.h"

#include "weft/process/ForkSafe.h"

#include <set>
#include <unordered_map>

namespace weft::recorder {
namespace {

using capture::Writer;

struct Entry {
  capture::History Origin;
  std::optional<capture::Contents> Held;
  std::set<std::string> HarmlessKernels;
  size_t Size = 0;
  bool IsReadOnly = false;
  bool HasOtherWriters = false; ///< It is the host's own memory, has been mapped, or holds an image.
  uint64_t Version = 0;
};

struct Histories {
  std::unordered_map<cl_mem, Entry> Of; ///< By the root.
  cl_command_queue FirstQueue = nullptr;
  bool IsUnordered = false; ///< With several queues, a write that was enqueued long ago may land at any time.
  uint64_t Clock = 0, Forgotten = 0;

  void use(cl_command_queue Queue) {
    FirstQueue = FirstQueue ? FirstQueue : Queue;
    IsUnordered |= !Queue || Queue != FirstQueue;
  }
  void forgetParent() {}
};

cl_mem rootOf(cl_mem Memory) {
  auto *Parent = ask<cl_mem>(driverOf(Memory).clGetMemObjectInfo, CL_MEM_ASSOCIATED_MEMOBJECT, Memory);
  return Parent ? rootOf(Parent) : Memory;
}

/// Bytes is 0 where it is not known.
void written(cl_command_queue Queue, cl_mem Memory, Writer By, size_t Bytes = 0) {
  cl_mem Root = rootOf(Memory);
  const ForkSafe<Histories> All;
  All->use(Queue);
  Entry &Known = All->Of[Root];
  Known.Origin = {By, "", Known.Origin.WasFresh && Bytes != Known.Size};
  Known.Held.reset();
  Known.Version = ++All->Clock;
}

} // namespace

void startHistory(cl_mem Made, bool HasContents) {
  const auto Ask = [&]<class T>(T, cl_uint Name) { return ask<T>(driverOf(Made).clGetMemObjectInfo, Name, Made); };
  const cl_mem_flags Flags = Ask(cl_mem_flags(), CL_MEM_FLAGS);
  const bool IsBuffer = Ask(cl_mem_object_type(), CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER;
  const size_t Size = Ask(size_t(), CL_MEM_SIZE);
  cl_mem Root = rootOf(Made);
  const ForkSafe<Histories> All;
  if (Root != Made)
    All->Of[Root].HasOtherWriters |= !IsBuffer;
  else
    All->Of[Made] = {.Origin = {HasContents ? Writer::Host : Writer::Nobody, "", !HasContents},
                     .Size = Size,
                     .IsReadOnly = (Flags & CL_MEM_READ_ONLY) != 0,
                     .HasOtherWriters = !IsBuffer || (Flags & CL_MEM_USE_HOST_PTR) != 0,
                     .Version = ++All->Clock};
}

void endHistory(cl_mem Gone) { ForkSafe<Histories>()->Of.erase(Gone); }

void forgetContents(cl_command_queue Queue) {
  const ForkSafe<Histories> All;
  All->use(Queue);
  All->Forgotten = ++All->Clock;
}

Knowledge knowledgeOf(const Source &From, const std::string &Kernel, cl_command_queue Queue) {
  cl_mem Root = From.Memory ? rootOf(From.Memory) : nullptr;
  const ForkSafe<Histories> All;
  All->use(Queue);
  const auto Found = All->Of.find(Root);
  if (Found == All->Of.end() || Found->second.Version < All->Forgotten)
    return {.Version = All->Clock};
  const Entry &Known = Found->second;
  const bool IsTrusted = !All->IsUnordered && !Known.HasOtherWriters && From.Size == Known.Size;
  return {Known.Origin, IsTrusted ? Known.Held : std::nullopt, Known.HarmlessKernels.contains(Kernel), All->Clock};
}

void learn(const Source &From, const Knowledge &Earlier, const capture::Region &Memory, const std::string &Kernel) {
  cl_mem Root = From.Memory ? rootOf(From.Memory) : nullptr;
  const ForkSafe<Histories> All;
  const auto Found = All->Of.find(Root);
  if (Found == All->Of.end())
    return;
  Entry &Known = Found->second;
  const bool IsUndisturbed = std::max(Known.Version, All->Forgotten) <= Earlier.Version;
  Known.Origin =
      Memory.Before == Memory.After ? Earlier.Origin : capture::History{Writer::Kernel, Kernel, Known.Origin.WasFresh};
  Known.Held = IsUndisturbed && From.Size == Known.Size ? std::optional(Memory.After) : std::nullopt;
  Known.Version = ++All->Clock;
  if (Known.IsReadOnly && Memory.Before == Memory.After)
    Known.HarmlessKernels.insert(Kernel);
}

void watchWrites(Patch &Table) {
  Table.after<&Driver::clEnqueueWriteBuffer>([](cl_int, cl_command_queue Queue, cl_mem To, cl_bool, size_t, size_t Size,
                                                auto...) { written(Queue, To, Writer::Host, Size); });
  Table.after<&Driver::clEnqueueFillBuffer>([](cl_int, cl_command_queue Queue, cl_mem To, const void *, size_t, size_t,
                                               size_t Size, auto...) { written(Queue, To, Writer::Host, Size); });
  const auto ByHost = [](cl_int, cl_command_queue Queue, cl_mem To, auto...) { written(Queue, To, Writer::Host); };
  Table.after<&Driver::clEnqueueWriteBufferRect>(ByHost);
  Table.after<&Driver::clEnqueueWriteImage>(ByHost);
  Table.after<&Driver::clEnqueueFillImage>(ByHost);
  // Programs write through any map, and some keep it open while they launch kernels.
  const auto ByMap = [](void *, cl_command_queue Queue, cl_mem To, cl_bool, cl_map_flags Flags, auto...) {
    if (Flags != CL_MAP_READ)
      written(Queue, To, Writer::Host);
    cl_mem Root = rootOf(To);
    ForkSafe<Histories>()->Of[Root].HasOtherWriters = true;
  };
  Table.after<&Driver::clEnqueueMapBuffer>(ByMap);
  Table.after<&Driver::clEnqueueMapImage>(ByMap);
  const auto ByCopy = [](cl_int, cl_command_queue Queue, cl_mem, cl_mem To, auto...) {
    written(Queue, To, Writer::Copy);
  };
  Table.after<&Driver::clEnqueueCopyBuffer>(ByCopy);
  Table.after<&Driver::clEnqueueCopyBufferRect>(ByCopy);
  Table.after<&Driver::clEnqueueCopyImage>(ByCopy);
  Table.after<&Driver::clEnqueueCopyImageToBuffer>(ByCopy);
  Table.after<&Driver::clEnqueueCopyBufferToImage>(ByCopy);
  Table.after<&Driver::clEnqueueAcquireGLObjects>(
      [](cl_int, cl_command_queue Queue, auto...) { forgetContents(Queue); });
}

} // namespace weft::recorder
