// The commands that move bytes, whether of buffers, images or shared memory. Each keeps the objects given to it alive.
#pragma once

#include "weft/device/Transfer.h"
#include "weft/runtime/Command.h"
#include "weft/runtime/MemoryObject.h"

namespace weft {

/// Only takes its place in the order: a marker, a barrier, a migration, or a map or unmap that nothing hangs on.
class EmptyCommand final : public Command {
public:
  explicit EmptyCommand(MemoryObject *Concerned = nullptr) : Command(Cost::Negligible), Kept(Concerned) {}

private:
  void execute() override {}
  void releaseResources() override { Kept = {}; }

  Ref<MemoryObject> Kept;
};

class TransferCommand : public Command {
protected:
  TransferCommand(device::Strided To, device::Extent Box, MemoryObject *First, MemoryObject *Second);

  void move(device::Strided Source, check::host::Transfer::Purpose For);

  device::Strided Target;
  device::Extent Size;

private:
  static Cost costOfMoving(device::Extent Box);
  void describe(TraceSpan &Span) const override;
  void releaseResources() override { Kept = {}; }

  std::array<Ref<MemoryObject>, 2> Kept;
};

class CopyCommand final : public TransferCommand {
public:
  CopyCommand(device::Strided To, device::Strided From, device::Extent Box, MemoryObject *First = nullptr,
              MemoryObject *Second = nullptr)
      : TransferCommand(To, Box, First, Second), Source(From) {}

private:
  void declare(check::host::Step &Own, bool IsBlocking) override;
  void execute() override { move(Source, check::host::Transfer::Purpose::Copy); }

  device::Strided Source;
};

/// A map or an unmap, where memory is separate or the host is watched.
class MappingCommand final : public TransferCommand {
public:
  /// Moves is false where the other side needs none of the bytes.
  MappingCommand(const Mapping &Concerned, bool IsUnmap, bool Moves, MemoryObject *Through);

private:
  void declare(check::host::Step &Own, bool IsBlocking) override;
  void execute() override { move(source(), Purpose); }
  device::Strided source() const {
    return Purpose == check::host::Transfer::Purpose::Unmap ? Region.Place : Region.onDevice();
  }

  Mapping Region;
  check::host::Transfer::Purpose Purpose;
};

class FillCommand final : public TransferCommand {
public:
  /// Copies the pattern, of up to device::MaxPatternBytes.
  FillCommand(device::Strided To, device::Extent Box, const void *Bytes, size_t Count,
              MemoryObject *Concerned = nullptr);

private:
  void declare(check::host::Step &Own, bool) override;
  void execute() override;

  std::array<std::byte, device::MaxPatternBytes> Pattern;
  size_t PatternBytes;
};

/// Calls a function of the host's: a native kernel, or what frees shared memory.
class HostCommand final : public Command {
public:
  explicit HostCommand(std::function<void()> Work) : Command(Cost::Substantial), Function(std::move(Work)) {}

private:
  void declare(check::host::Step &Own, bool) override { check::host::declareReach(Own); }
  void execute() override;
  void releaseResources() override { Function = nullptr; }

  std::function<void()> Function;
};

} // namespace weft
