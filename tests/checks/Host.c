// Runs each kernel of a file of OpenCL C, SPIR-V or a program binary once, as 256 work-items in groups of 64.
//
//   checks-host FILE [BUILD OPTIONS]
//
// Arguments get their values by name:
//
//   in       a read-only sub-buffer that holds the ints 0 to 255
//   out      a sub-buffer of 256 zeros; the host fails if its parent changes anywhere else
//   again    the same as `out`
//   tile     64 ints of local memory
//   sink     a write-only buffer of 256 ints
//   image    8 x 4 pixels of four ints
//   middle   a pointer to the middle of an SVM allocation of 256 ints
//   links    an SVM allocation that holds a pointer to the start of that one, and a null pointer
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Items = 256, Group = 64, Bytes = Items * sizeof(cl_int), MostKernels = 64 };

static cl_context Context;
static cl_command_queue Queue;

static void require(int Holds, const char *What) {
  if (!Holds) {
    fprintf(stderr, "host: %s failed\n", What);
    exit(1);
  }
}

static cl_program build(cl_device_id Device, const char *Path, const char *Options) {
  static char Text[1 << 16];
  FILE *File = fopen(Path, "rb");
  require(File != NULL, "opening the file");
  const size_t Size = fread(Text, 1, sizeof Text, File);
  fclose(File);
  const char *Source = Text;
  cl_program Program = strstr(Path, ".spv")   ? clCreateProgramWithIL(Context, Text, Size, NULL)
                       : strstr(Path, ".bin") ? clCreateProgramWithBinary(Context, 1, &Device, &Size,
                                                                          (const unsigned char **)&Source, NULL, NULL)
                                              : clCreateProgramWithSource(Context, 1, &Source, &Size, NULL);
  if (clBuildProgram(Program, 1, &Device, Options, NULL, NULL) != CL_SUCCESS) {
    clGetProgramBuildInfo(Program, Device, CL_PROGRAM_BUILD_LOG, sizeof Text, Text, NULL);
    fputs(Text, stderr);
    require(0, "the build");
  }
  return Program;
}

/// The second of three parts.
static cl_mem middleOf(cl_int *Whole, cl_mem_flags Flags) {
  const cl_buffer_region Middle = {Bytes, Bytes};
  cl_mem Parent = clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, 3 * Bytes, Whole, NULL);
  cl_mem Part = clCreateSubBuffer(Parent, Flags, CL_BUFFER_CREATE_TYPE_REGION, &Middle, NULL);
  clReleaseMemObject(Parent);
  return Part;
}

static void fetchParent(cl_mem Part, cl_int *Whole) {
  cl_mem Parent = NULL;
  clGetMemObjectInfo(Part, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&Parent, NULL);
  require(clEnqueueReadBuffer(Queue, Parent, CL_TRUE, 0, 3 * Bytes, Whole, 0, NULL, NULL) == CL_SUCCESS, "the read");
}

static void run(cl_kernel Kernel) {
  _Alignas(128) cl_int Inputs[3 * Items] = {0}, Outputs[3 * Items] = {0};
  for (int Index = 0; Index < Items; ++Index)
    Inputs[Items + Index] = Index;
  cl_mem In = middleOf(Inputs, CL_MEM_READ_ONLY), Out = middleOf(Outputs, CL_MEM_READ_WRITE);
  cl_mem Sink = clCreateBuffer(Context, CL_MEM_WRITE_ONLY | CL_MEM_COPY_HOST_PTR, Bytes, Outputs, NULL);
  const cl_image_format Format = {CL_RGBA, CL_SIGNED_INT32};
  const cl_image_desc Shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 4};
  cl_mem Image = clCreateImage(Context, CL_MEM_COPY_HOST_PTR, &Format, &Shape, Outputs, NULL);
  cl_int *Shared = clSVMAlloc(Context, CL_MEM_SVM_FINE_GRAIN_BUFFER, Bytes, 0);
  cl_int **Links = (cl_int **)clSVMAlloc(Context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 2 * sizeof Shared, 0);
  memset(Shared, 0, Bytes);
  Links[0] = Shared;
  Links[1] = NULL;

  char Name[64];
  for (cl_uint Index = 0; clGetKernelArgInfo(Kernel, Index, CL_KERNEL_ARG_NAME, sizeof Name, Name, NULL) == 0;
       ++Index) {
    const cl_mem *Memory = strcmp(Name, "in") == 0      ? &In
                           : strcmp(Name, "image") == 0 ? &Image
                           : strcmp(Name, "sink") == 0  ? &Sink
                                                        : &Out;
    if (strcmp(Name, "tile") == 0)
      clSetKernelArg(Kernel, Index, Group * sizeof(cl_int), NULL);
    else if (strcmp(Name, "middle") == 0)
      clSetKernelArgSVMPointer(Kernel, Index, Shared + Items / 2);
    else if (strcmp(Name, "links") == 0)
      clSetKernelArgSVMPointer(Kernel, Index, (void *)Links);
    else
      clSetKernelArg(Kernel, Index, sizeof(cl_mem), (const void *)Memory);
  }
  const size_t Global = Items, Local = Group;
  require(clEnqueueNDRangeKernel(Queue, Kernel, 1, NULL, &Global, &Local, 0, NULL, NULL) == CL_SUCCESS, "the launch");
  fetchParent(In, Inputs);
  fetchParent(Out, Outputs);
  for (int Index = 0; Index < Items; ++Index)
    require(Inputs[Items + Index] == Index && Outputs[Index] == 0 && Outputs[2 * Items + Index] == 0,
            "keeping what the kernel may not write");
  clReleaseMemObject(In);
  clReleaseMemObject(Out);
  clReleaseMemObject(Sink);
  clReleaseMemObject(Image);
  clSVMFree(Context, Shared);
  clSVMFree(Context, (void *)Links);
  clReleaseKernel(Kernel);
}

int main(int Count, char **Arguments) {
  require(Count > 1, "reading the arguments");
  cl_platform_id Platform = NULL;
  cl_device_id Device = NULL;
  char Name[64] = "";
  clGetPlatformIDs(1, &Platform, NULL);
  clGetPlatformInfo(Platform, CL_PLATFORM_NAME, sizeof Name, Name, NULL);
  require(strcmp(Name, "Weft") == 0, "finding Weft");
  clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, NULL);
  Context = clCreateContext(NULL, 1, &Device, NULL, NULL, NULL);
  Queue = clCreateCommandQueueWithProperties(Context, Device, NULL, NULL);
  cl_program Program = build(Device, Arguments[1], Count > 2 ? Arguments[2] : "");
  cl_kernel Kernels[MostKernels];
  cl_uint Made = 0;
  require(clCreateKernelsInProgram(Program, MostKernels, Kernels, &Made) == CL_SUCCESS && Made != 0, "making kernels");
  for (cl_uint Index = 0; Index < Made; ++Index)
    run(Kernels[Index]);
  clReleaseProgram(Program);
  clReleaseCommandQueue(Queue);
  clReleaseContext(Context);
  return 0;
}
