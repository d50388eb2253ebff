"""Just enough OpenCL for the programs that the tests capture. It loads the loader with dlopen."""

import ctypes
import os
import random
from array import array
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p

READ_ONLY, COPY_HOST_PTR, HOST_NO_ACCESS = 1 << 2, 1 << 5, 1 << 9
OUT_OF_ORDER, PROFILING = 1, 2
RGBA, UNORM_INT8, FLOAT = 0x10B5, 0x10D2, 0x10DE
Callback = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_void_p)

loader = ctypes.CDLL("libOpenCL.so.1")


def passed(value):
    if isinstance(value, array):
        return c_void_p(value.buffer_info()[0])
    return c_size_t(value) if isinstance(value, int) else value.encode() if isinstance(value, str) else value


def call(name, *arguments):
    function = getattr(loader, name) if isinstance(name, str) else name
    status = function(*map(passed, arguments))
    assert status == 0, (name, status)


def make(name, *arguments):
    function, status = getattr(loader, name) if isinstance(name, str) else name, c_int()
    function.restype = c_void_p
    made = c_void_p(function(*map(passed, arguments), byref(status)))
    assert made and status.value == 0, (name, status)
    return made


def extension(name):
    loader.clGetExtensionFunctionAddressForPlatform.restype = c_void_p
    return ctypes.CFUNCTYPE(c_int)(loader.clGetExtensionFunctionAddressForPlatform(platform, name.encode()))


def listed(handles):
    return (len(handles), (c_void_p * len(handles))(*handles) if handles else None)


platform, device, platform_name = c_void_p(), c_void_p(), ctypes.create_string_buffer(256)
call("clGetPlatformIDs", 1, byref(platform), None)
call("clGetPlatformInfo", platform, 0x0902, 256, platform_name, None)
assert platform_name.value.decode() == os.environ.get("EXPECTED_PLATFORM", "Mock"), platform_name.value
call("clGetDeviceIDs", platform, 0xFFFFFFFF, 1, byref(device), None)
context = make("clCreateContext", None, 1, byref(device), None, None)


def new_queue(properties=0):
    return make("clCreateCommandQueue", context, device, properties)


queue = new_queue()


class Shared(int):
    """An address of shared virtual memory."""


def floats(count, low=0.5, high=2.0):
    """The same in every run. They repeat after 4,099."""
    draw = random.Random(count).uniform
    return (array("f", (draw(low, high) for _ in range(min(count, 4099)))) * (count // 4099 + 1))[:count]


def zeros(count):
    return array("I", bytes(4 * count))


def buffer(data, flags=0):
    return make("clCreateBuffer", context, flags | COPY_HOST_PTR, len(data) * data.itemsize, data)


def sub_buffer(parent, offset, size):
    return make("clCreateSubBuffer", parent, 0, 0x1220, array("Q", [offset, size]))


def image(width, height, channel_type, data, flags=0):
    shape = array("Q", [0x10F1, width, height] + [0] * 6)
    return make("clCreateImage", context, flags | COPY_HOST_PTR, array("I", [RGBA, channel_type]), shape, data)


def shared(size):
    loader.clSVMAlloc.restype = c_void_p
    return Shared(loader.clSVMAlloc(context, c_size_t(1), c_size_t(size), 0))


def fill(address, data):
    call("clEnqueueSVMMemcpy", queue, 1, address, data, len(data) * data.itemsize, 0, None, None)


def read(memory, count):
    result = zeros(count)
    call("clEnqueueReadBuffer", queue, memory, 1, 0, 4 * count, result, 0, None, None)
    return list(result)


def source(text):
    return make("clCreateProgramWithSource", context, 1, byref(c_char_p(text.encode(errors="surrogateescape"))), None)


def build(program, options=""):
    program = source(program) if isinstance(program, str) else program
    call("clBuildProgram", program, 0, None, options, None, None)
    return program


def kernel(program, *arguments, name="k"):
    """An argument is a handle, a Shared, an array for a value, or the size of local memory."""
    made = make("clCreateKernel", build(program) if isinstance(program, str) else program, name)
    for index, value in enumerate(arguments):
        if isinstance(value, Shared):
            call("clSetKernelArgSVMPointer", made, index, value)
        elif isinstance(value, array):
            call("clSetKernelArg", made, index, len(value) * value.itemsize, value)
        else:
            call("clSetKernelArg", made, index, *((value, None) if isinstance(value, int) else (8, byref(value))))
    return made


def enqueue(made, size, local=None, on=queue, after=()):
    size, event = [size] if isinstance(size, int) else size, c_void_p()
    local = local and array("Q", [local] if isinstance(local, int) else local)
    call("clEnqueueNDRangeKernel", on, made, len(size), None, array("Q", size), local, *listed(after), byref(event))
    return event


def wait(*events):
    call("clWaitForEvents", *listed(events))


def run(made, size, local=None):
    wait(enqueue(made, size, local))
