// An ordinary OpenCL program: the gravity between 16,384 bodies, tiled through local memory as on a GPU. It checks the
// result against plain C, and compares their speed.
#include <CL/cl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { Bodies = 16384, Tile = 128, Checked = 1024, Rounds = 3 };

static const char *Source = "kernel void pull(global const float4 *bodies, global float4 *out, local float4 *tile) {\n"
                            "  float3 self = bodies[get_global_id(0)].xyz, sum = 0;\n"
                            "  for (int base = 0; base < get_global_size(0); base += get_local_size(0)) {\n"
                            "    tile[get_local_id(0)] = bodies[base + get_local_id(0)];\n"
                            "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    for (int i = 0; i < get_local_size(0); i++) {\n"
                            "      float3 d = tile[i].xyz - self;\n"
                            "      float r = rsqrt(dot(d, d) + 0.01f);\n"
                            "      sum += d * (tile[i].w * r * r * r);\n"
                            "    }\n"
                            "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "  }\n"
                            "  out[get_global_id(0)] = (float4)(sum, 0);\n"
                            "}\n";

static float Positions[Bodies][4], Pulls[Bodies][4];

static void check(cl_int Status, const char *Step) {
  if (Status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with error %d\n", Step, Status);
    exit(1);
  }
}

static double now(void) {
  struct timespec Time;
  timespec_get(&Time, TIME_UTC);
  return Time.tv_sec + Time.tv_nsec * 1e-9;
}

static cl_device_id findDevice(void) {
  cl_platform_id Platform;
  cl_device_id Device;
  char Name[256];
  cl_uint Units;
  check(clGetPlatformIDs(1, &Platform, NULL), "Finding a platform");
  check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, NULL), "Finding a device");
  check(clGetDeviceInfo(Device, CL_DEVICE_NAME, sizeof Name, Name, NULL), "Asking its name");
  check(clGetDeviceInfo(Device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof Units, &Units, NULL), "Asking its size");
  printf("Device   %s, %u compute units\n", Name, Units);
  return Device;
}

/// Fills Pulls, and returns the seconds of the fastest round.
static double runOnDevice(cl_device_id Device) {
  cl_int Status;
  cl_context Context = clCreateContext(NULL, 1, &Device, NULL, NULL, &Status);
  check(Status, "Creating a context");
  cl_command_queue Queue = clCreateCommandQueueWithProperties(Context, Device, NULL, &Status);
  check(Status, "Creating a queue");
  cl_program Program = clCreateProgramWithSource(Context, 1, &Source, NULL, &Status);
  check(clBuildProgram(Program, 1, &Device, "", NULL, NULL), "Building the program");
  cl_kernel Kernel = clCreateKernel(Program, "pull", &Status);
  check(Status, "Creating the kernel");
  cl_mem In = clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, sizeof Positions, Positions, &Status);
  cl_mem Out = clCreateBuffer(Context, CL_MEM_WRITE_ONLY, sizeof Pulls, NULL, &Status);
  check(clSetKernelArg(Kernel, 0, sizeof(cl_mem), (const void *)&In), "Passing the bodies");
  check(clSetKernelArg(Kernel, 1, sizeof(cl_mem), (const void *)&Out), "Passing the output");
  check(clSetKernelArg(Kernel, 2, Tile * sizeof(cl_float4), NULL), "Passing the tile");

  const size_t Global = Bodies, Local = Tile;
  double Fastest = INFINITY;
  for (int Round = 0; Round < Rounds; ++Round) {
    const double Start = now();
    check(clEnqueueNDRangeKernel(Queue, Kernel, 1, NULL, &Global, &Local, 0, NULL, NULL), "Launching");
    check(clEnqueueReadBuffer(Queue, Out, CL_TRUE, 0, sizeof Pulls, Pulls, 0, NULL, NULL), "Reading the result");
    Fastest = fmin(Fastest, now() - Start);
  }

  clReleaseMemObject(Out);
  clReleaseMemObject(In);
  clReleaseKernel(Kernel);
  clReleaseProgram(Program);
  clReleaseCommandQueue(Queue);
  clReleaseContext(Context);
  return Fastest;
}

static int agreesWithC(int Body) {
  float Sum[3] = {0, 0, 0};
  for (int Other = 0; Other < Bodies; ++Other) {
    const float *To = Positions[Other], *From = Positions[Body];
    const float X = To[0] - From[0], Y = To[1] - From[1], Z = To[2] - From[2];
    const float R = 1 / sqrtf(X * X + Y * Y + Z * Z + 0.01F), Scale = To[3] * R * R * R;
    Sum[0] += X * Scale;
    Sum[1] += Y * Scale;
    Sum[2] += Z * Scale;
  }
  return fabsf(Pulls[Body][0] - Sum[0]) + fabsf(Pulls[Body][1] - Sum[1]) + fabsf(Pulls[Body][2] - Sum[2]) < 1e-3F;
}

int main(void) {
  unsigned Seed = 1;
  for (int Body = 0; Body < Bodies; ++Body) {
    for (int Axis = 0; Axis < 3; ++Axis) {
      Seed = Seed * 1664525 + 1013904223;
      Positions[Body][Axis] = (float)(Seed >> 8) / (1 << 24);
    }
    Positions[Body][3] = 1.0F / Bodies;
  }

  const double DeviceRate = (double)Bodies * Bodies / runOnDevice(findDevice());

  int Right = 0;
  const double Start = now();
  for (int Sample = 0; Sample < Checked; ++Sample)
    Right += agreesWithC(Sample * (Bodies / Checked) + Sample % (Bodies / Checked));
  const double HostRate = (double)Checked * Bodies / (now() - Start);

  printf("Result   %d of %d sampled bodies agree with plain C\n", Right, Checked);
  printf("Speed    %.2f billion interactions a second, %.1f times plain C on one core\n", DeviceRate * 1e-9,
         DeviceRate / HostRate);
  return Right == Checked ? 0 : 1;
}
