// A library that runs kernels in its constructor and its destructor, and so under the dynamic linker's lock. It sees to
// it that Weft's own threads run them.
#include <CL/cl.h>

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

enum { Items = 1 << 16, Rounds = 100 };

static const char *Source = "kernel void busy(global uint *x) {\n"
                            "  float f = get_global_id(0);\n"
                            "  for (int i = 0; i < 4; ++i) f = atan(f + i);\n"
                            "  x[get_global_id(0)] += f > 0;\n"
                            "}\n"
                            "kernel void parent(global uint *x, queue_t q) {\n"
                            "  for (int i = 0; i < 50; ++i)\n"
                            "    enqueue_kernel(q, 0, ndrange_1D(1), ^{ atomic_add(x, 1); });\n"
                            "  enqueue_kernel(q, 0, ndrange_1D(1), ^{ atomic_add(x, 1000); });\n"
                            "}\n";

static void require(int Holds, const char *What) {
  if (!Holds) {
    fprintf(stderr, "plug-in: %s failed\n", What);
    _Exit(1);
  }
}

static cl_event launch(cl_command_queue Queue, cl_kernel Kernel, size_t Size, cl_event After) {
  cl_event Done;
  require(clEnqueueNDRangeKernel(Queue, Kernel, 1, NULL, &Size, NULL, After != NULL, After ? &After : NULL, &Done) == 0,
          "a launch");
  clFlush(Queue);
  return Done;
}

static void signalEnd(cl_event Event, cl_int Status, void *Ended) {
  (void)Event;
  require(Status == CL_COMPLETE, "a kernel");
  sem_post(Ended);
}

static void awaitOutsideWeft(cl_event Event) {
  sem_t Ended;
  sem_init(&Ended, 0, 0);
  clSetEventCallback(Event, CL_COMPLETE, signalEnd, &Ended);
  sem_wait(&Ended);
}

static cl_int statusOf(cl_event Event) {
  cl_int Status;
  clGetEventInfo(Event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof Status, &Status, NULL);
  return Status;
}

static void runKernels(const char *Options, int Polls) {
  cl_platform_id Platform;
  cl_device_id Device;
  clGetPlatformIDs(1, &Platform, NULL);
  clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, NULL);
  cl_context Context = clCreateContext(NULL, 1, &Device, NULL, NULL, NULL);
  cl_command_queue Queue = clCreateCommandQueueWithProperties(Context, Device, NULL, NULL);
  const cl_queue_properties OnDevice[] = {CL_QUEUE_PROPERTIES,
                                          CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  cl_command_queue DeviceQueue = clCreateCommandQueueWithProperties(Context, Device, OnDevice, NULL);
  static cl_uint Zeros[Items];
  cl_mem Counts = clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, sizeof Zeros, Zeros, NULL);
  cl_program Program = clCreateProgramWithSource(Context, 1, &Source, NULL, NULL);
  require(clBuildProgram(Program, 0, NULL, Options, NULL, NULL) == CL_SUCCESS, "the build");
  cl_kernel Busy = clCreateKernel(Program, "busy", NULL), Parent = clCreateKernel(Program, "parent", NULL);
  clSetKernelArg(Busy, 0, sizeof(cl_mem), (const void *)&Counts);
  clSetKernelArg(Parent, 0, sizeof(cl_mem), (const void *)&Counts);
  clSetKernelArg(Parent, 1, sizeof(cl_command_queue), (const void *)&DeviceQueue);

  // The kernel gets hot.
  for (int Round = 0; Round < Rounds; ++Round)
    awaitOutsideWeft(launch(Queue, Busy, Items, NULL));

  // A worker needs the code of the children.
  cl_event Tree = launch(Queue, Parent, 1, NULL);
  while (statusOf(Tree) > (Polls ? CL_COMPLETE : CL_RUNNING)) {
  }
  clFinish(Queue);

  // A worker is the last to use the program.
  cl_event Gate = clCreateUserEvent(Context, NULL), Last = launch(Queue, Busy, Items, Gate);
  clReleaseKernel(Busy);
  clReleaseKernel(Parent);
  clReleaseProgram(Program);
  clSetUserEventStatus(Gate, CL_COMPLETE);
  awaitOutsideWeft(Last);

  cl_uint First = 0;
  clEnqueueReadBuffer(Queue, Counts, CL_TRUE, 0, sizeof First, &First, 0, NULL, NULL);
  printf("%u\n", First);
}

__attribute__((constructor)) static void onLoading(void) { runKernels("-cl-std=CL2.0", 0); }

__attribute__((destructor)) static void onUnloading(void) { runKernels("-cl-std=CL2.0 -cl-mad-enable", 1); }
