// What a running kernel can ask of the runtime. Both C++ and the builtin library, which is OpenCL C, include this.
#pragma once

#ifdef __cplusplus
namespace weft::abi {
#endif

/// Each names the parameters of a ServiceFunction that it reads. Nothing stores these numbers.
enum Service {
  ReadClock,

  // Handle is a pipe. A reservation is never zero.
  CountPackets,
  CountSlots,
  ReadPacket,     ///< Bytes, Data.
  WritePacket,    ///< Bytes, Data.
  ReserveReading, ///< Value packets.
  ReserveWriting, ///< Value packets.
  ReadReserved,   ///< Packet Index of the reservation Value; Bytes, Data.
  WriteReserved,  ///< Packet Index of the reservation Value; Bytes, Data.
  CommitReading,  ///< The reservation Value.
  CommitWriting,  ///< The reservation Value.

  // Device-side enqueue. Neither a queue nor an event is ever zero.
  GetDefaultQueue,
  EnqueueChild,   ///< Handle is a queue, and Data a ChildRequest. Value is 1 if it need not wait for its parent.
  HastenChildren, ///< The launch has been waiting for a while, perhaps for one of them.
  CreateEvent,
  RetainEvent,    ///< Handle.
  ReleaseEvent,   ///< Handle.
  IsValidEvent,   ///< Handle.
  SetEventStatus, ///< Handle, Value.
  CaptureTimes,   ///< Handle, Data.
  // Index is a place in ProgramDescription::Blocks.
  BlockGroupSize,
  BlockGroupMultiple,
  BlockSubGroupSize,  ///< Data is a ChildRange.
  BlockSubGroupCount, ///< Data is a ChildRange.
};

/// OpenCL C's ndrange_t. A local size of zero leaves the choice to the runtime.
struct ChildRange {
  unsigned int Dimensions;
  unsigned long Offset[3];
  unsigned long Global[3];
  unsigned long Local[3];
};

/// One call of enqueue_kernel, or of enqueue_marker. The longs are addresses.
struct ChildRequest {
  unsigned long Range;    ///< A ChildRange; zero for a marker.
  unsigned long Captured; ///< The block's variables.
  unsigned long LocalSizes;
  unsigned long WaitList;
  unsigned long EventOut;
  unsigned int Block;
  unsigned int LocalCount;
  unsigned int WaitCount;
};

#ifdef __cplusplus
} // namespace weft::abi
#endif
