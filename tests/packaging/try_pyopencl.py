"""try_pyopencl.py MODULE.spv: an installed Weft must be listed once, and run OpenCL C and that SPIR-V module."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

(platform,) = [each for each in cl.get_platforms() if each.name == "Weft"]
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)

# Such an angle takes the sine through SLEEF.
source = "kernel void k(global int *out) { *out = rint(sin(*out + 1e9f) * 77); }"
for code in source, Path(sys.argv[1]).read_bytes():
    values = np.zeros(1, np.int32)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    cl.Program(context, code).build().all_kernels()[0](queue, (1,), None, buffer)
    cl.enqueue_copy(queue, values, buffer)
    assert values[0] == 42, values
print(platform.version)
