// An OpenCL host in plain C that does to its own process what its arguments say, one step after another.
//
//   run:N        builds and runs the program numbered N, and checks its result
//   runs:N       the same for N distinct programs
//   file:PATH    the same for a source file, whose kernel `k` must store 42 for each work-item
//   binary:PATH  the same for a program binary
//   options:TEXT gives later builds these options
//   launches:N   launches each later kernel N more times
//   threads:N    runs distinct programs on N threads at once
//   plugin:PATH  loads and unloads a library
//   units        prints the number of compute units
//   fork         goes on in a child, and then again in the parent
//   pause        prints "paused", and reads a line
//   reap         waits until this process has no child left
//   and the steps of `PlainSteps`.
#include <CL/cl.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Items = 1024, Group = 16, Reopened = 32 };

static cl_device_id Device;
static cl_context Context;
static volatile cl_context Inherited; // Keeps the parent's context from counting as a leak in a child.
static const char *Options = "";
static long ExtraLaunches;

static void require(int Holds, const char *What) {
  if (!Holds) {
    fprintf(stderr, "host: %s failed\n", What);
    exit(1);
  }
}

static void openDevice(void) {
  if (Context)
    return;
  cl_platform_id Platform;
  char Name[64] = "";
  require(clGetPlatformIDs(1, &Platform, NULL) == CL_SUCCESS, "finding a platform");
  clGetPlatformInfo(Platform, CL_PLATFORM_NAME, sizeof Name, Name, NULL);
  require(strcmp(Name, "Weft") == 0, "finding Weft");
  require(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, NULL) == CL_SUCCESS, "finding a device");
  Context = clCreateContext(NULL, 1, &Device, NULL, NULL, NULL);
}

static void runProgram(cl_program Program, cl_uint Expected) {
  if (clBuildProgram(Program, 1, &Device, Options, NULL, NULL) != CL_SUCCESS) {
    static char Log[1 << 16];
    clGetProgramBuildInfo(Program, Device, CL_PROGRAM_BUILD_LOG, sizeof Log, Log, NULL);
    fputs(Log, stderr);
    require(0, "the build");
  }
  cl_command_queue Queue = clCreateCommandQueueWithProperties(Context, Device, NULL, NULL);
  cl_kernel Kernel = clCreateKernel(Program, "k", NULL);
  cl_mem Buffer = clCreateBuffer(Context, CL_MEM_READ_WRITE, Items * sizeof(cl_uint), NULL, NULL);
  clSetKernelArg(Kernel, 0, sizeof(cl_mem), (const void *)&Buffer);
  const size_t Global = Items, Local = Group;
  for (long Launch = 0; Launch <= ExtraLaunches; ++Launch) {
    require(clEnqueueNDRangeKernel(Queue, Kernel, 1, NULL, &Global, &Local, 0, NULL, NULL) == CL_SUCCESS, "the launch");
    if (Launch % 100 == 99)
      clFinish(Queue);
  }
  cl_uint Result[Items];
  require(clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, 0, sizeof Result, Result, 0, NULL, NULL) == CL_SUCCESS, "a read");
  for (int I = 0; I < Items; ++I)
    require(Result[I] == Expected, "the check of the result");
  clReleaseMemObject(Buffer);
  clReleaseKernel(Kernel);
  clReleaseProgram(Program);
  clReleaseCommandQueue(Queue);
}

static void runSource(const char *Source, cl_uint Expected) {
  openDevice();
  runProgram(clCreateProgramWithSource(Context, 1, &Source, NULL, NULL), Expected);
}

static void *runNumbered(void *Number) {
  char Source[128];
  snprintf(Source, sizeof Source, "kernel void k(global uint *out) { out[get_global_id(0)] = %zu; }", (size_t)Number);
  runSource(Source, (size_t)Number);
  return NULL;
}

static void runFile(const char *Path, int IsBinary) {
  static char Text[1 << 20];
  FILE *File = fopen(Path, "r");
  require(File != NULL, "opening the file");
  const size_t Size = fread(Text, 1, sizeof Text - 1, File);
  fclose(File);
  Text[Size] = '\0';
  if (!IsBinary) {
    runSource(Text, 42);
    return;
  }
  openDevice();
  const unsigned char *Bytes = (const unsigned char *)Text;
  cl_program Program = clCreateProgramWithBinary(Context, 1, &Device, &Size, &Bytes, NULL, NULL);
  require(Program != NULL, "loading the binary");
  runProgram(Program, 42);
}

static void runOnThreads(size_t Count) {
  pthread_t Threads[64];
  openDevice();
  for (size_t I = 0; I < Count; ++I)
    pthread_create(&Threads[I], NULL, runNumbered, (void *)(500 + I));
  for (size_t I = 0; I < Count; ++I)
    pthread_join(Threads[I], NULL);
}

static void forkAndWait(void) {
  const pid_t Child = fork();
  int Status = 0;
  if (Child == 0) {
    Inherited = Context;
    Context = NULL;
  } else {
    require(waitpid(Child, &Status, 0) == Child && Status == 0, "the child");
  }
}

static void loadAndUnload(const char *Path) {
  openDevice();
  void *Library = dlopen(Path, RTLD_NOW);
  require(Library && dlclose(Library) == 0, "using the library");
}

static void printUnits(void) {
  cl_uint Units = 0;
  openDevice();
  clGetDeviceInfo(Device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof Units, &Units, NULL);
  printf("%u\n", Units);
}

static void pauseForTest(void) {
  char Line[16];
  puts("paused");
  fflush(stdout);
  require(fgets(Line, sizeof Line, stdin) != NULL, "reading a line");
}

static void reapAll(void) {
  while (wait(NULL) > 0 || errno == EINTR) {
  }
}

static void ignoreChildren(void) { signal(SIGCHLD, SIG_IGN); }

static void closeFiles(int First, int Last) {
  for (int Each = First; Each <= Last; ++Each)
    close(Each);
}

static void closeStandardStreams(void) { closeFiles(0, 2); }

static void requireStandardStreamsClosed(void) {
  for (int Descriptor = 0; Descriptor <= 2; ++Descriptor)
    require(fcntl(Descriptor, F_GETFD) < 0, "keeping clear of the standard descriptors");
}

/// As a daemon does. What it then opens takes the numbers that Weft had.
static void reopenDescriptors(void) {
  closeFiles(3, 1023);
  for (int Descriptor = 3; Descriptor < Reopened; ++Descriptor)
    require(open("reopened", O_RDWR | O_CREAT, 0600) == Descriptor, "opening a file");
}

static void requireReopenedUntouched(void) {
  struct stat Status;
  for (int Descriptor = 3; Descriptor < Reopened; ++Descriptor)
    require(fstat(Descriptor, &Status) == 0 && S_ISREG(Status.st_mode) && Status.st_size == 0, "keeping our files");
}

static void limitFileSize(void) { setrlimit(RLIMIT_FSIZE, &(struct rlimit){512, 512}); }

static void leaveFolder(void) { require(chdir("/") == 0, "changing the folder"); }

static const struct {
  const char *Name;
  void (*Take)(void);
} PlainSteps[] = {{"open", openDevice},
                  {"fork", forkAndWait},
                  {"units", printUnits},
                  {"pause", pauseForTest},
                  {"reap", reapAll},
                  {"ignore-children", ignoreChildren},
                  {"close-standard", closeStandardStreams},
                  {"check-standard", requireStandardStreamsClosed},
                  {"reopen", reopenDescriptors},
                  {"check-reopened", requireReopenedUntouched},
                  {"limit-files", limitFileSize},
                  {"leave-folder", leaveFolder}};

static void takeStep(const char *Name, const char *Value) {
  static size_t NextDistinct = 1000;
  const size_t Number = strtoul(Value, NULL, 10);
  for (size_t I = 0; I < sizeof PlainSteps / sizeof *PlainSteps; ++I)
    if (strcmp(Name, PlainSteps[I].Name) == 0) {
      PlainSteps[I].Take();
      return;
    }
  if (strcmp(Name, "run") == 0)
    runNumbered((void *)Number);
  else if (strcmp(Name, "runs") == 0)
    for (size_t I = 0; I < Number; ++I)
      runNumbered((void *)NextDistinct++);
  else if (strcmp(Name, "file") == 0 || strcmp(Name, "binary") == 0)
    runFile(Value, Name[0] == 'b');
  else if (strcmp(Name, "options") == 0)
    Options = Value;
  else if (strcmp(Name, "launches") == 0)
    ExtraLaunches = (long)Number;
  else if (strcmp(Name, "plugin") == 0)
    loadAndUnload(Value);
  else if (strcmp(Name, "threads") == 0)
    runOnThreads(Number);
  else
    require(0, Name);
}

int main(int Count, char **Arguments) {
  for (int I = 1; I < Count; ++I) {
    char *Value = Arguments[I];
    const char *Name = strsep(&Value, ":");
    takeStep(Name, Value ? Value : "");
  }
  if (Context)
    clReleaseContext(Context);
  return 0;
}
