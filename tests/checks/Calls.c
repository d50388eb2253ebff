// Small hosts, of which the argument names one. A line that ends in the name of a check must be part of such a finding.
// Those without such a line are correct, and test their results.
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { Items = 4096, Bytes = Items * sizeof(cl_int) };

static const char *Source = "kernel void twice(global const int *in, global int *out) {\n"
                            "  out[get_global_id(0)] = 2 * in[get_global_id(0)];\n"
                            "}\n"
                            "kernel void apart(global const int *restrict in, global int *restrict out) {\n"
                            "  out[get_global_id(0)] = in[get_global_id(0)];\n"
                            "}\n";

static cl_device_id Device;
static cl_context Context;
static cl_program Program;
static cl_command_queue Queue;
static cl_int Numbers[Items], Result[Items];
static cl_mem In, Out;

static void require(int Holds) {
  if (!Holds) {
    fputs("host: a result is wrong\n", stderr);
    exit(1);
  }
}

static cl_command_queue newQueue(cl_command_queue_properties Bits) {
  const cl_queue_properties List[] = {CL_QUEUE_PROPERTIES, Bits, 0};
  return clCreateCommandQueueWithProperties(Context, Device, List, NULL);
}

static cl_mem newBuffer(cl_mem_flags Flags, void *Contents) {
  return clCreateBuffer(Context, Flags, Bytes, Contents, NULL);
}

static cl_kernel bind(const char *Name, cl_mem From, cl_mem To) {
  cl_kernel Kernel = clCreateKernel(Program, Name, NULL);
  clSetKernelArg(Kernel, 0, sizeof(cl_mem), (const void *)&From);
  clSetKernelArg(Kernel, 1, sizeof(cl_mem), (const void *)&To);
  return Kernel;
}

static void launchPart(cl_command_queue On, cl_kernel Kernel, size_t First, size_t Count, cl_event *Done) {
  clEnqueueNDRangeKernel(On, Kernel, 1, &First, &Count, NULL, 0, NULL, Done);
  clReleaseKernel(Kernel);
}

static void launch(cl_kernel Kernel) { launchPart(Queue, Kernel, 0, Items, NULL); }

static void startRead(cl_mem From, void *To, size_t Size, cl_event *Done) {
  clEnqueueReadBuffer(Queue, From, CL_FALSE, 0, Size, To, 0, NULL, Done);
}

static void fetch(cl_mem From) { clEnqueueReadBuffer(Queue, From, CL_TRUE, 0, Bytes, Result, 0, NULL, NULL); }

static cl_int *map(cl_mem Buffer, cl_map_flags Flags) {
  return clEnqueueMapBuffer(Queue, Buffer, CL_TRUE, Flags, 0, Bytes, 0, NULL, NULL, NULL);
}

static void unmap(cl_mem Buffer, cl_int *View) { clEnqueueUnmapMemObject(Queue, Buffer, View, 0, NULL, NULL); }

static void expectMultiples(const cl_int *Values, int Factor) {
  for (int Index = 0; Index < Items; ++Index)
    require(Values[Index] == Factor * Index);
}

static void twoQueuesWithoutAnEvent(void) {
  cl_command_queue Other = newQueue(0);
  launchPart(Other, bind("twice", In, Out), 0, Items, NULL); // ordering
  clFlush(Other);
  usleep(100000);
  fetch(Out); // ordering
  clFinish(Other);
}

static void twoQueuesOnTwoHalves(void) {
  cl_command_queue Other = newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  launchPart(Other, bind("twice", In, Out), 0, Items / 2, NULL);
  launchPart(Other, bind("twice", In, Out), Items / 2, Items / 2, NULL);
  clFinish(Other);
  fetch(Out);
  expectMultiples(Result, 2);
}

static void orderedByPolling(void) {
  cl_event Done = NULL;
  launchPart(newQueue(0), bind("twice", In, Out), 0, Items, &Done);
  for (cl_int Status = CL_QUEUED; Status != CL_COMPLETE;)
    clGetEventInfo(Done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof Status, &Status, NULL);
  fetch(Out);
  expectMultiples(Result, 2);
}

static void sourceChangedEarly(void) {
  clEnqueueWriteBuffer(Queue, Out, CL_FALSE, 0, Bytes, Numbers, 0, NULL, NULL); // transfers
  Numbers[7] = 0;
  clFinish(Queue);
}

static void sourceFreedEarly(void) {
  void *Block = calloc(1, Bytes);
  clEnqueueWriteBuffer(Queue, Out, CL_FALSE, 0, Bytes, Block, 0, NULL, NULL); // transfers
  free(Block);
  clFinish(Queue);
}

static void targetReadEarly(void) {
  startRead(In, Result, Bytes, NULL); // transfers
  Numbers[0] = Result[Items / 2];
  clFinish(Queue);
}

static void smallTargetReadEarly(void) {
  cl_int One = 0;
  startRead(In, &One, sizeof One, NULL); // transfers, by a debug register
  Numbers[0] = One;
  clFinish(Queue);
}

static void unwrittenBytesUsedByTheHost(void) {
  cl_mem Half = newBuffer(0, NULL);
  launchPart(Queue, bind("twice", In, Half), 0, Items / 2, NULL);
  fetch(Half); // unwritten, by a debug register
  for (int Index = 0; Index < Items; ++Index)
    Numbers[0] ^= Result[Index];
}

static void readNeverAwaited(void) {
  startRead(In, Result, sizeof(cl_int), NULL); // transfers
}

static void transfersChainedThroughTheHost(void) {
  static cl_int Relay[Items];
  startRead(In, Relay, Bytes, NULL);
  clEnqueueWriteBuffer(Queue, Out, CL_FALSE, 0, Bytes, Relay, 0, NULL, NULL);
  fetch(Out);
  expectMultiples(Result, 1);
  expectMultiples(Relay, 1);
}

static void CL_CALLBACK checkResult(cl_event Done, cl_int Status, void *IsChecked) {
  require(Done != NULL && Status == CL_COMPLETE);
  expectMultiples(Result, 1);
  *(_Atomic int *)IsChecked = 1;
}

static void readInACallback(void) {
  _Atomic int IsChecked = 0;
  cl_event Done = NULL;
  startRead(In, Result, Bytes, &Done);
  clSetEventCallback(Done, CL_COMPLETE, checkResult, (void *)&IsChecked);
  clFlush(Queue);
  while (!IsChecked)
    usleep(1000);
}

static void launchWhileMapped(void) {
  cl_int *View = map(In, CL_MAP_WRITE); // mapping
  launch(bind("twice", In, Out));       // mapping
  unmap(In, View);
  clFinish(Queue);
}

static void viewUsedAfterUnmap(void) {
  cl_int *View = map(In, CL_MAP_WRITE);
  unmap(In, View); // mapping
  clFinish(Queue);
  View[3] = 1;
}

static void writeThroughAReadMap(void) {
  cl_int *View = map(In, CL_MAP_READ); // mapping
  View[3] = 1;
  unmap(In, View);
  clFinish(Queue);
}

static void lentMemoryChangedWithoutAMap(void) {
  cl_mem Lent = newBuffer(CL_MEM_USE_HOST_PTR, Numbers);
  launch(bind("twice", Lent, Out));
  clFinish(Queue);
  Numbers[3] = 1;
  launch(bind("twice", Lent, Out)); // mapping
  clFinish(Queue);
}

static void lentMemoryWithMaps(void) {
  cl_mem Lent = newBuffer(CL_MEM_USE_HOST_PTR, Result);
  cl_int *View = map(Lent, CL_MAP_WRITE_INVALIDATE_REGION);
  memcpy(View, Numbers, Bytes);
  unmap(Lent, View);
  launch(bind("twice", Lent, Lent));
  require(map(Lent, CL_MAP_READ) == Result);
  expectMultiples(Result, 2);
  unmap(Lent, Result);
  clFinish(Queue);
  clReleaseMemObject(Lent);
}

static void launchOn(cl_int *Shared) {
  cl_kernel Kernel = bind("twice", In, Out);
  clSetKernelArgSVMPointer(Kernel, 1, Shared);
  launch(Kernel);
}

static void svmReadWithoutAMap(void) {
  cl_int *Shared = clSVMAlloc(Context, 0, Bytes, 0); // mapping
  launchOn(Shared);
  clFinish(Queue);
  Numbers[0] = Shared[5];
  clSVMFree(Context, Shared);
}

static void svmWithMaps(void) {
  cl_int *Shared = clSVMAlloc(Context, 0, Bytes, 0);
  launchOn(Shared);
  clEnqueueSVMMap(Queue, CL_TRUE, CL_MAP_READ, Shared, Bytes, 0, NULL, NULL);
  expectMultiples(Shared, 2);
  clEnqueueSVMUnmap(Queue, Shared, 0, NULL, NULL);
  clFinish(Queue);
  clSVMFree(Context, Shared);
}

static void halfWrittenThenCopiedAndUsed(void) {
  cl_mem Half = newBuffer(0, NULL), Copy = newBuffer(0, NULL);
  launchPart(Queue, bind("twice", In, Half), 0, Items / 2, NULL);
  clEnqueueCopyBuffer(Queue, Half, Copy, 0, 0, Bytes, 0, NULL, NULL);
  launch(bind("twice", Copy, Out));
  fetch(Out); // unwritten
}

static void halfWrittenAndOnlyThatUsed(void) {
  const cl_int Three = 3;
  cl_mem Half = newBuffer(0, NULL);
  clEnqueueFillBuffer(Queue, Half, &Three, sizeof Three, 0, Bytes / 2, 0, NULL, NULL);
  launchPart(Queue, bind("twice", Half, Out), 0, Items / 2, NULL);
  fetch(Out);
  require(Result[0] == 6);
  fetch(Half);
}

static void paddingThatIsFetchedButNotUsed(void) {
  cl_mem Padded = newBuffer(0, NULL);
  clEnqueueWriteBuffer(Queue, Padded, CL_TRUE, 0, Bytes / 2, Numbers, 0, NULL, NULL);
  launchPart(Queue, bind("twice", Padded, Padded), 0, Items / 2, NULL);
  fetch(Padded);
  require(Result[3] == 6);
}

static void aLaunchThatIsUndoneRunsOnce(void) {
  cl_mem Half = newBuffer(0, NULL);
  clEnqueueWriteBuffer(Queue, Half, CL_TRUE, 0, Bytes / 2, Numbers, 0, NULL, NULL);
  launch(bind("twice", Half, Half));
  clEnqueueReadBuffer(Queue, Half, CL_TRUE, 0, Bytes / 2, Result, 0, NULL, NULL);
  require(Result[3] == 6);
}

static void releasedArgument(void) {
  cl_kernel Kernel = bind("twice", In, Out);
  clReleaseMemObject(In); // arguments
  launch(Kernel);         // arguments
}

static void freedArgument(void) {
  cl_int *Shared = clSVMAlloc(Context, CL_MEM_SVM_FINE_GRAIN_BUFFER, Bytes, 0);
  clSVMFree(Context, Shared); // arguments
  launchOn(Shared);           // arguments
  clFinish(Queue);
}

static void argumentThatCouldNotBeSet(void) {
  cl_kernel Kernel = bind("twice", In, Out);
  clSetKernelArg(Kernel, 0, 1, (const void *)&Out); // arguments
  launch(Kernel);                                   // arguments
  clFinish(Queue);
}

static void oneBufferForTwoRestrictArguments(void) {
  launch(bind("apart", Out, Out)); // restrict
  clFinish(Queue);
}

static void eventsThatPileUp(void) {
  cl_event Done = NULL;
  for (int Step = 0; Step < 20; ++Step)
    launchPart(Queue, bind("twice", In, Out), 0, Items, &Done); // leaks
  clFinish(Queue);
}

static void buffersThatAreMerelyAlive(void) {
  enum { Count = 20 };
  cl_mem Pool[Count];
  for (int Step = 0; Step < Count; ++Step)
    Pool[Step] = newBuffer(0, NULL);
  for (int Step = 0; Step < Count; ++Step)
    launch(bind("twice", In, Pool[Step]));
  fetch(Pool[Count - 1]);
  expectMultiples(Result, 2);
}

#define HOST(NAME) {#NAME, NAME}
static const struct {
  const char *Name;
  void (*Run)(void);
} Hosts[] = {HOST(twoQueuesWithoutAnEvent),
             HOST(twoQueuesOnTwoHalves),
             HOST(orderedByPolling),
             HOST(sourceChangedEarly),
             HOST(sourceFreedEarly),
             HOST(targetReadEarly),
             HOST(readNeverAwaited),
             HOST(transfersChainedThroughTheHost),
             HOST(readInACallback),
             HOST(launchWhileMapped),
             HOST(viewUsedAfterUnmap),
             HOST(writeThroughAReadMap),
             HOST(lentMemoryChangedWithoutAMap),
             HOST(lentMemoryWithMaps),
             HOST(svmReadWithoutAMap),
             HOST(svmWithMaps),
             HOST(halfWrittenThenCopiedAndUsed),
             HOST(halfWrittenAndOnlyThatUsed),
             HOST(paddingThatIsFetchedButNotUsed),
             HOST(aLaunchThatIsUndoneRunsOnce),
             HOST(smallTargetReadEarly),
             HOST(unwrittenBytesUsedByTheHost),
             HOST(releasedArgument),
             HOST(freedArgument),
             HOST(argumentThatCouldNotBeSet),
             HOST(oneBufferForTwoRestrictArguments),
             HOST(eventsThatPileUp),
             HOST(buffersThatAreMerelyAlive)};

int main(int Count, char **Arguments) {
  cl_platform_id Platform = NULL;
  char Name[64] = "";
  clGetPlatformIDs(1, &Platform, NULL);
  clGetPlatformInfo(Platform, CL_PLATFORM_NAME, sizeof Name, Name, NULL);
  require(Count == 2 && strcmp(Name, "Weft") == 0);
  clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, NULL);
  Context = clCreateContext(NULL, 1, &Device, NULL, NULL, NULL);
  Queue = newQueue(0);
  Program = clCreateProgramWithSource(Context, 1, &Source, NULL, NULL);
  require(clBuildProgram(Program, 0, NULL, "", NULL, NULL) == CL_SUCCESS);
  for (int Index = 0; Index < Items; ++Index)
    Numbers[Index] = Index;
  In = newBuffer(CL_MEM_COPY_HOST_PTR, Numbers);
  Out = newBuffer(CL_MEM_COPY_HOST_PTR, Result);
  for (size_t Index = 0; Index < sizeof Hosts / sizeof Hosts[0]; ++Index)
    if (strcmp(Hosts[Index].Name, Arguments[1]) == 0) {
      Hosts[Index].Run();
      return 0;
    }
  return 2;
}
