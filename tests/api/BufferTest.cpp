#include "Rig.h"

#include <array>
#include <numeric>

namespace weft::test {
namespace {

using Triple = std::array<size_t, 3>;

std::vector<cl_uint> counting(size_t Count) {
  std::vector<cl_uint> Values(Count);
  std::iota(Values.begin(), Values.end(), 1);
  return Values;
}

class BufferTest : public ApiTest {
protected:
  cl_mem subBuffer(cl_mem Parent, cl_buffer_region Region, cl_mem_flags Flags = 0) {
    return make(clCreateSubBuffer, Parent, Flags, CL_BUFFER_CREATE_TYPE_REGION, &Region);
  }
  static cl_int subBufferCode(cl_mem Parent, cl_buffer_region Region, cl_mem_flags Flags = 0) {
    return codeOf(clCreateSubBuffer, Parent, Flags, CL_BUFFER_CREATE_TYPE_REGION, &Region);
  }
  cl_int copy(cl_mem From, size_t FromOffset, cl_mem To, size_t ToOffset, size_t Size) const {
    return clEnqueueCopyBuffer(Queue, From, To, FromOffset, ToOffset, Size, 0, nullptr, nullptr);
  }
  cl_int copyWithin(cl_mem Buffer, Triple From, Triple To, Triple Region, size_t Row, size_t Slice) const {
    return clEnqueueCopyBufferRect(Queue, Buffer, Buffer, From.data(), To.data(), Region.data(), Row, Slice, Row, Slice,
                                   0, nullptr, nullptr);
  }
};

TEST_F(BufferTest, RefusesBadCreation) {
  int Word = 0;
  const size_t Limit = info<cl_ulong>(clGetDeviceInfo, Device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const cl_mem_properties Unknown[] = {0x7777, 1, 0};
  EXPECT_EQ(codeOf(clCreateBuffer, Context, 0, Limit + 1, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(codeOf(clCreateBuffer, Context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(codeOf(clCreateBuffer, Context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &Word), CL_INVALID_VALUE);
  EXPECT_EQ(codeOf(clCreateBuffer, Context, CL_MEM_USE_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_EQ(codeOf(clCreateBuffer, Context, 0, 4, &Word), CL_INVALID_HOST_PTR);
  EXPECT_EQ(codeOf(clCreateBufferWithProperties, Context, Unknown, 0, 4, nullptr), CL_INVALID_PROPERTY);
}

TEST_F(BufferTest, CopiesSmallAndLargeRanges) {
  for (const size_t Count : {5, 3001, 3'000'001}) {
    const std::vector<cl_uint> Values = counting(Count);
    cl_mem Target = upload(std::vector<cl_uint>(Count));
    check(copy(upload(Values), 8, Target, 4, 4 * (Count - 2)));
    std::vector<cl_uint> Expected(Count);
    std::copy(Values.begin() + 2, Values.end(), Expected.begin() + 1);
    EXPECT_TRUE(download<cl_uint>(Target) == Expected) << Count;
  }
}

TEST_F(BufferTest, FillsWithEveryPatternSize) {
  std::array<cl_uchar, 128> Pattern{};
  std::iota(Pattern.begin(), Pattern.end(), 1);
  for (size_t Size = 1; Size <= Pattern.size(); Size *= 2)
    for (const size_t Bytes : {size_t{384}, size_t{128} * 4099}) {
      std::vector<cl_uchar> Expected(Bytes + 2 * Size);
      cl_mem Buffer = upload(Expected);
      check(clEnqueueFillBuffer(Queue, Buffer, Pattern.data(), Size, Size, Bytes, 0, nullptr, nullptr));
      for (size_t Index = 0; Index < Bytes; ++Index)
        Expected[Size + Index] = Pattern[Index % Size];
      EXPECT_TRUE(download<cl_uchar>(Buffer) == Expected) << Size << ' ' << Bytes;
    }
  cl_mem Buffer = upload(counting(12));
  EXPECT_EQ(clEnqueueFillBuffer(Queue, Buffer, Pattern.data(), 3, 0, 12, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueFillBuffer(Queue, Buffer, Pattern.data(), 4, 2, 12, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(BufferTest, ReadsAndWritesRectangles) {
  constexpr size_t Width = 1500, Height = 40, Depth = 6, Row = 4 * Width, Slice = Row * Height;
  const Triple Origin{4 * 7, 3, 1}, Zero{}, Region{4 * 1100, 30, 4};
  const std::vector<cl_uint> Whole = counting(Width * Height * Depth);
  std::vector<cl_uint> Part(1100 * 30 * 4), ExpectedPart, ExpectedWhole(Whole.size());
  for (size_t Z = 1; Z < 5; ++Z)
    for (size_t Y = 3; Y < 33; ++Y)
      for (size_t At = (Z * Height + Y) * Width + 7, End = At + 1100; At < End; ++At)
        ExpectedPart.push_back(ExpectedWhole[At] = Whole[At]);
  check(clEnqueueReadBufferRect(Queue, upload(Whole), CL_TRUE, Origin.data(), Zero.data(), Region.data(), Row, Slice, 0,
                                0, Part.data(), 0, nullptr, nullptr));
  EXPECT_TRUE(Part == ExpectedPart);
  cl_mem Blank = upload(std::vector<cl_uint>(Whole.size()));
  check(clEnqueueWriteBufferRect(Queue, Blank, CL_FALSE, Origin.data(), Zero.data(), Region.data(), Row, Slice, 0, 0,
                                 Part.data(), 0, nullptr, nullptr));
  EXPECT_TRUE(download<cl_uint>(Blank) == ExpectedWhole);
}

TEST_F(BufferTest, RectanglesMayInterleaveButNotMeet) {
  cl_mem Buffer = upload(std::vector<cl_uchar>{1, 2, 3, 4, 5, 6, 7, 8});
  EXPECT_EQ(copyWithin(Buffer, {0, 0, 0}, {1, 0, 0}, {2, 2, 1}, 4, 0), CL_MEM_COPY_OVERLAP);
  check(copyWithin(Buffer, {0, 0, 0}, {2, 0, 0}, {2, 2, 1}, 4, 0));
  EXPECT_EQ(download<cl_uchar>(Buffer), (std::vector<cl_uchar>{1, 2, 1, 2, 5, 6, 5, 6}));
}

TEST_F(BufferTest, BoundsDoNotWrapAround) {
  cl_mem Buffer = upload(counting(64)), Other = upload(counting(64));
  EXPECT_EQ(copy(Buffer, SIZE_MAX - 3, Other, 0, 8), CL_INVALID_VALUE);
  EXPECT_EQ(copy(Buffer, 0, Other, 252, 8), CL_INVALID_VALUE);
  EXPECT_EQ(copyWithin(Buffer, {0, 0, 0}, {0, size_t{1} << 61, 0}, {2, 2, 1}, 8, 0), CL_INVALID_VALUE);
  EXPECT_EQ(copyWithin(Buffer, {0, 0, 0}, {64, 0, 0}, {4, 2, 1}, 2, 0), CL_INVALID_VALUE);
  EXPECT_EQ(subBufferCode(Buffer, {128, SIZE_MAX - 64}), CL_INVALID_VALUE);
}

TEST_F(BufferTest, SubBuffersShareBytesAndInheritFlags) {
  cl_mem Parent = upload(counting(128), CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY);
  cl_mem Low = subBuffer(Parent, {128, 256}), High = subBuffer(Parent, {256, 256}, CL_MEM_HOST_NO_ACCESS);
  EXPECT_EQ(download<cl_uint>(Low).front(), 33U);
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, High, CL_MEM_OFFSET), 256U);
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, High, CL_MEM_FLAGS),
            cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR});
  EXPECT_EQ(copy(Low, 128, High, 4, 8), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(subBufferCode(Parent, {0, 4}, CL_MEM_READ_WRITE), CL_INVALID_VALUE);
  EXPECT_EQ(subBufferCode(Parent, {0, 4}, CL_MEM_HOST_WRITE_ONLY), CL_INVALID_VALUE);
  EXPECT_EQ(subBufferCode(Parent, {4, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(subBufferCode(Parent, {0, 0}), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(subBufferCode(Low, {0, 4}), CL_INVALID_MEM_OBJECT);
}

TEST_F(BufferTest, HostAccessFlagsAreEnforced) {
  cl_uint Word = 0;
  cl_mem Readable = upload(counting(1), CL_MEM_HOST_READ_ONLY), Writable = upload(counting(1), CL_MEM_HOST_WRITE_ONLY);
  EXPECT_EQ(clEnqueueWriteBuffer(Queue, Readable, CL_TRUE, 0, 4, &Word, 0, nullptr, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueReadBuffer(Queue, Writable, CL_TRUE, 0, 4, &Word, 0, nullptr, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(codeOf(clEnqueueMapBuffer, Queue, Readable, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(codeOf(clEnqueueMapBuffer, Queue, Writable, CL_TRUE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
}

TEST_F(BufferTest, MappingGivesTheHostsOwnPointerAndIsUndoneOnce) {
  std::vector<cl_uint> Host = counting(16);
  cl_mem Buffer = make(clCreateBuffer, Context, CL_MEM_USE_HOST_PTR, 60, &Host[1]);
  void *Mapped = clEnqueueMapBuffer(Queue, Buffer, CL_TRUE, CL_MAP_READ, 8, 4, 0, nullptr, nullptr, nullptr);
  EXPECT_EQ(Mapped, &Host[3]);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, Buffer, CL_MEM_MAP_COUNT), 1U);
  check(clEnqueueUnmapMemObject(Queue, Buffer, Mapped, 0, nullptr, nullptr));
  EXPECT_EQ(clEnqueueUnmapMemObject(Queue, Buffer, Mapped, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(BufferTest, ACommandKeepsABufferAliveButAKernelDoesNot) {
  bool Gone = false;
  cl_mem Buffer = clCreateBuffer(Context, 0, 4, nullptr, nullptr);
  check(clSetMemObjectDestructorCallback(Buffer, [](cl_mem, void *Flag) { *static_cast<bool *>(Flag) = true; }, &Gone));
  cl_kernel Kernel = kernel("kernel void k(global int *x) { *x = 1; }");
  setArguments(Kernel, Buffer);
  cl_event Gate = make(clCreateUserEvent, Context), Launch = nullptr;
  check(clEnqueueTask(Queue, Kernel, 1, &Gate, &Launch));
  keep(Launch);
  check(clReleaseMemObject(Buffer));
  EXPECT_FALSE(Gone);
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  check(clFinish(Queue));
  EXPECT_TRUE(Gone);
  EXPECT_EQ(launch(Kernel, {1}), CL_INVALID_KERNEL_ARGS);
}

TEST_F(BufferTest, WritingMapsOfAnyLengthExcludeEachOther) {
  constexpr size_t Half = 1 << 20, Step = 16;
  cl_mem Buffer = make(clCreateBuffer, Context, 0, 2 * Half, nullptr);
  const auto Map = [&](size_t Offset, size_t Size) {
    return codeOf(clEnqueueMapBuffer, Queue, Buffer, CL_TRUE, CL_MAP_WRITE, Offset, Size, 0, nullptr, nullptr);
  };
  void *Long = clEnqueueMapBuffer(Queue, Buffer, CL_TRUE, CL_MAP_WRITE, 0, Half, 0, nullptr, nullptr, nullptr);
  for (size_t Offset = Half; Offset < 2 * Half; Offset += Step)
    ASSERT_EQ(Map(Offset, Step), CL_SUCCESS);
  EXPECT_EQ(Map(Half - 1, 1), CL_INVALID_OPERATION);
  EXPECT_EQ(Map(Half + Step - 1, 1), CL_INVALID_OPERATION);
  EXPECT_EQ(Map(Half, Step), CL_SUCCESS);
  check(clEnqueueUnmapMemObject(Queue, Buffer, Long, 0, nullptr, nullptr));
  EXPECT_EQ(Map(0, Half + 1), CL_INVALID_OPERATION);
  EXPECT_EQ(Map(Half - 1, 1), CL_SUCCESS);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, Buffer, CL_MEM_MAP_COUNT), Half / Step + 2);
}

} // namespace
} // namespace weft::test
