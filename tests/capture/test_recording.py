"""What `weft capture` sees of applications, and that they do not notice it."""

import shutil
import sys

from capturing import COUNT, CaptureCase
from harness import BUILD, HOST, SOURCE, STORES_42, WEFT

EVERY_KIND = '''
program = build("""
  typedef struct node { global struct node *next; int value; } node;
  kernel void k(global uint *whole, global uint *part, global uint *hidden, global uint *null, local uint *scratch,
                uint2 value, read_only image2d_t in, write_only image2d_t out, sampler_t how, global node *list) {
    int i = get_global_id(0);
    scratch[i] = null ? 0 : value.y;
    whole[i] += scratch[i];
    part[i] += hidden[i]++;
    write_imagef(out, (int2)(i, 0), read_imagef(in, how, (float2)(i / 4.0f, 0)) * 2);
    if (i == 0)
      list->next->value += list->value;
  }""", "-cl-std=CL2.0")
whole, head, tail = buffer(array("I", range(256))), shared(64), shared(16)
fill(head + 16, array("Q", [tail, 5]))
fill(tail, array("Q", [0, 7]))
made = kernel(program, whole, sub_buffer(whole, 512, 128), buffer(array("I", [1, 2, 3, 4]), HOST_NO_ACCESS), 8, 16,
              array("I", [0, 9]), image(2, 1, FLOAT, floats(8), HOST_NO_ACCESS), image(4, 1, FLOAT, zeros(16)),
              make("clCreateSampler", context, 1, 0x1131, 0x1140), Shared(head + 16))
call("clSetKernelExecInfo", made, 0x11B6, 8, array("Q", [tail]))
run(made, 4, 4)
run(make("clCloneKernel", made), 4, 4)
'''

# Each event is set only after the later launches have run, so a recorder that waits in an enqueue never returns.
USER_EVENTS = """
import ctypes
unordered, whole = new_queue(OUT_OF_ORDER | PROFILING), buffer(zeros(64))
halves = build("kernel void k(global uint *n, uint half_) { n[32 * half_ + get_global_id(0)] += 1 + half_; }")
gates = [make("clCreateUserEvent", context) for _ in range(2)]
gated = [enqueue(kernel(halves, whole, array("I", [i % 2])), 32, on=unordered, after=[gates[i // 2]]) for i in range(4)]
wait(enqueue(kernel(count, memory), 64, on=unordered))
call("clSetUserEventStatus", gates[1], 0)
wait(*gated[2:])
call("clSetUserEventStatus", gates[0], 0)
wait(*gated)
assert read(whole, 64) == [2] * 32 + [4] * 32
kind, times = c_int(), [c_size_t(), c_size_t()]
call("clGetEventInfo", gated[0], 0x11D1, 4, byref(kind), None)
for name, time in zip((0x1282, 0x1283), times):
    call("clGetEventProfilingInfo", gated[0], name, 8, byref(time), None)
assert kind.value == 0x11F0 and times[0].value < times[1].value
"""

AT_ONCE_IN_TWO_FOLDERS = """
import subprocess, sys
for child in [subprocess.Popen(sys.argv[1:], cwd=folder) for folder in ("/", ".")]:
    child.wait()
"""


class Recording(CaptureCase):
    def test_every_kind_of_argument_replays(self):
        self.capture(EVERY_KIND)
        self.assert_agree(2)

    def test_each_kind_of_memory_is_compared(self):
        self.capture(EVERY_KIND, "--limit", "1", plant=("if (i == 0)", "part[i]++; hidden[i]++; if (i == 5)"))
        differences = self.launches(status=1)[0]["differences"]
        places = {found["first"]["place"]: found["differing"] for found in differences}
        self.assertEqual(places, {"part[0]": 4, "hidden[0]": 4, "allocation 1[2]": 1})

    def test_extracted_program_repeats_the_launch(self):
        plant = ("* 2);", "* (i == 3 ? 3 : 2));")
        self.capture(EVERY_KIND, plant=plant)
        self.weft("extract", "capture", "--launch", "2", "-o", "bug")
        shutil.rmtree(self.folder / "capture")
        self.folder /= "bug"
        self.assertIn("4 values of out differ, most at out[3]", self.reproduce(plant=plant, status=1))
        self.assertIn("equal the reference", self.reproduce("Mock"))

    def test_user_events_and_out_of_order_queues(self):
        self.capture(USER_EVENTS, start=COUNT)
        self.assert_agree(5)

    def test_launch_behind_a_failed_event_is_listed(self):
        text = """
            run(kernel(count, memory), 64)
            gate = make("clCreateUserEvent", context)
            doomed = enqueue(kernel(count, memory), 64, on=new_queue(), after=[gate])
            call("clSetUserEventStatus", gate, c_int(-5))
            assert loader.clWaitForEvents(1, byref(doomed)) == -14
            run(kernel(count, memory), 64)
            assert read(memory, 1) == [2]
        """
        self.assertIn(
            "not recorded, 1 time: k: it, or what it waited for, failed", self.capture(text, start=COUNT).stderr
        )
        self.assertCountEqual([launch["verdict"] for launch in self.launches()], ["agrees", "agrees", "not-recorded"])

    def test_launch_from_a_callback(self):
        text = """
            import queue as mail
            later, made = mail.SimpleQueue(), kernel(count, memory)
            callback = Callback(lambda *_: later.put(enqueue(made, 64)))
            call("clSetEventCallback", enqueue(made, 64), 0, callback, None)
            wait(later.get())
            assert read(memory, 1) == [2]
        """
        self.capture(text, start=COUNT)
        self.assert_agree(2)

    def test_threads_that_share_a_buffer(self):
        text = """
            from concurrent.futures import ThreadPoolExecutor
            own = build("kernel void k(global uint *n, uint i) { n[i] += i; }")
            def work(i):
                made, mine = kernel(own, memory, array("I", [i])), new_queue()
                for step in range(10):
                    gate = [make("clCreateUserEvent", context)] if (step + i) % 4 == 0 else []
                    done = enqueue(made, 1, on=mine, after=gate)
                    for each in gate:
                        call("clSetUserEventStatus", each, 0)
                    wait(done)
            list(ThreadPoolExecutor(4).map(work, range(4)))
            assert read(memory, 4) == [0, 10, 20, 30]
        """
        self.capture(text, start=COUNT)
        self.assert_agree(40)

    def test_child_processes_share_the_limits(self):
        program = self.program("for _ in range(3): run(kernel(count, memory), 64)", COUNT)
        twice = (sys.executable, "-c", AT_ONCE_IN_TWO_FOLDERS, *program)
        self.weft("capture", "-o", "capture", "--skip=1", "--limit-per-kernel", "4", *twice, **self.on_mock())
        self.assert_agree(4)

    def test_kernels_are_chosen_by_name(self):
        text = """
            both = build("kernel void blur_x(global int *n) {} kernel void k(global int *n) {}")
            for name in "k", "blur_x", "k":
                run(kernel(both, buffer(zeros(1)), name=name), 1)
        """
        self.capture(text, "--kernel", "blur_*", "--kernel", "other")
        self.assertEqual([launch["kernel"] for launch in self.launches()], ["blur_x"])

    def test_headers_links_and_binaries_replay_elsewhere(self):
        self.write("include me/one.h", '#include "inner/two.h"\r\n')
        self.write("include me/inner/two.h", '# include "three.h"\n')
        self.write("include me/inner/three.h", "#define THREE 3\n")
        text = """
            main = source('#include <one.h>\\nint f(void);\\nkernel void k(global int *n) { *n = THREE + f() + X; }')
            call("clCompileProgram", main, 0, None, '-I "include me" -D X=10', 0, None, None, None, None)
            other, name = source('#include "given.h"\\nint f(void) { return GIVEN; }'), c_char_p(b"given.h")
            headers = listed([source("#define GIVEN 100")])
            call("clCompileProgram", other, 0, None, "", *headers, byref(name), None, None)
            whole = make("clLinkProgram", context, 0, None, "", *listed([main, other]), None, None)
            size, binary = c_size_t(), array("B", bytes(1 << 20))
            call("clGetProgramInfo", whole, 0x1165, 8, byref(size), None)
            binaries = byref(passed(binary))
            call("clGetProgramInfo", whole, 0x1166, 8, binaries, None)
            again = make("clCreateProgramWithBinary", context, 1, byref(device), byref(size), binaries, None)
            for program in whole, build(again):
                run(kernel(program, buffer(zeros(1))), 1)
        """
        self.capture(text, plant=("+ X", "- X"))
        shutil.rmtree(self.folder / "include me")
        firsts = [launch["differences"][0]["first"] for launch in self.launches(status=1)]
        self.assertEqual([(first["vendor"], first["reference"]) for first in firsts], [("93", "113")] * 2)

    def test_each_way_of_quoting_an_option(self):
        for folder in "a", "b", "c", "d":
            self.write(f"in {folder}/{folder}.h", f"\ufeff#define {folder.upper()} 1\r\n")
        options = r"""-I 'in a' -I'in b' -I"in c" -I in\ d -D 'E=1 + 1' -DF='a' "-DG=2 * 2" """
        text = "".join(f"#include <{name}.h>\n" for name in "abcd")
        text += "kernel void k(global int *n) { *n = A + B + C + D + E + F + G; }"
        self.capture(f"run(kernel(build({text!r}, {options!r}), buffer(zeros(1))), 1)", plant=("+ G", "- G"))
        for folder in self.folder.glob("in *"):
            shutil.rmtree(folder)
        first = self.launches(status=1)[0]["differences"][0]["first"]
        self.assertEqual((first["vendor"], first["reference"]), ("99", "107"))

    def test_spirv(self):
        self.call("spirv-as", "--target-env", "spv1.0", SOURCE / "tests/cli/samples/stores-42.spvasm", "-o", "k.spv")
        text = """
            words = array("B", open("k.spv", "rb").read())
            run(kernel(build(make("clCreateProgramWithIL", context, words, len(words))), buffer(zeros(64))), 64)
        """
        self.capture(text)
        self.assert_agree(1)

    def test_unified_shared_memory(self):
        text = """
            block, made = make(extension("clDeviceMemAllocINTEL"), context, device, None, 256, 0), kernel(count)
            call(extension("clSetKernelArgMemPointerINTEL"), made, 0, block)
            run(made, 64)
        """
        self.capture(text, start=COUNT, plant=("+= 1", "+= 2"))
        self.assertEqual(self.launches(status=1)[0]["differences"][0]["differing"], 64)

    def test_what_cannot_be_recorded_is_said(self):
        text = """
            ordinary = zeros(64)
            run(kernel(count, Shared(ordinary.buffer_info()[0])), 64)
            assert list(ordinary) == [1] * 64
        """
        self.assertIn("k: it reaches memory that OpenCL did not allocate", self.capture(text, start=COUNT).stderr)
        self.assertEqual(self.launches(status=2)[0]["verdict"], "not-recorded")

    def test_pipes_command_buffers_and_device_queues_are_listed(self):
        text = """
            sender = build("kernel void k(write_only pipe int p) { int n = 1; write_pipe(p, &n); }", "-cl-std=CL2.0")
            run(kernel(sender, make("clCreatePipe", context, 0, 4, 8, None)), 1)
            make(extension("clCreateCommandBufferKHR"), 1, byref(queue), None)
            make("clCreateCommandQueueWithProperties", context, device, array("Q", [0x1093, 1 | 4 | 8, 0]))
            run(kernel(count, memory), 64)
        """
        said = self.capture(text, start=COUNT).stderr
        for reason in "uses a pipe", "in a command buffer", "enqueue kernels on the device":
            self.assertIn(reason, said)

    def test_device_addresses_are_listed(self):
        text = """
            addressed = make("clCreateBufferWithProperties", context, array("Q", [0x5000, 1, 0]), 1, 256, None)
            address, given, reached = c_size_t(), kernel(count), kernel(count, memory)
            call("clGetMemObjectInfo", addressed, 0x5001, 8, byref(address), None)
            call(extension("clSetKernelArgDevicePointerEXT"), given, 0, address)
            call("clSetKernelExecInfo", reached, 0x5002, 8, byref(address))
            for made in given, reached:
                run(made, 64)
        """
        self.capture(text, start=COUNT)
        self.assertEqual(["device address" in launch["remark"] for launch in self.launches(status=2)], [True, True])

    def test_cxx_with_a_constructor_replays(self):
        text = "struct S { int v; S() { v = 3; } }; S s; kernel void k(global int *n) { *n = s.v; }"
        self.capture(f'run(kernel(build({text!r}, "-cl-std=CLC++2021"), buffer(zeros(1))), 1)')
        self.assert_agree(1)

    def test_a_command_buffer_is_listed_whatever_the_filter_and_is_no_launch(self):
        text = """
            make(extension("clCreateCommandBufferKHR"), 1, byref(queue), None)
            run(kernel(count, memory), 64)
        """
        for flag in "--limit=1", "--kernel=k":
            self.capture(text, "--overwrite", flag, start=COUNT)
            self.assertEqual([launch["verdict"] for launch in self.launches()], ["not-recorded", "agrees"])

    def test_refused_launch_keeps_its_error(self):
        text = """
            size = array("Q", [64])
            status = loader.clEnqueueNDRangeKernel(queue, kernel(count), 1, None, passed(size), None, 0, None, None)
            assert status == -52, status
            run(kernel(count, memory), 64)
        """
        self.capture(text, start=COUNT)
        self.assert_agree(1)

    def test_two_files_suffice_for_a_linked_program(self):
        for name in ("bin/weft", "libexec/weft/libweft-capture.so"):
            (self.folder / name).parent.mkdir(parents=True)
            shutil.copy(BUILD / name, self.folder / name)
        self.write("k.cl", STORES_42)
        self.call("bin/weft", "capture", "-o", "capture", "--", WEFT, "run", HOST, "file:k.cl")
        self.assert_agree(1)

    def test_command_and_folder_are_respected(self):
        failing = (sys.executable, "-c", "exit(7)")
        self.assertIn("recorded 0 launches", self.weft("capture", "-o", "a", *failing, status=7).stderr)
        self.assertIn("not empty", self.weft("capture", "-o", "a", "true", status=2).stderr)
        kept = self.write("a/notes", "mine")
        self.weft("capture", "-o", "a", "--overwrite", "true", status=2)
        self.assertTrue(kept.with_name("launches").exists())
        kept.unlink()
        self.weft("capture", "-o", "a", "--overwrite", "no-such-command", status=127)
        self.weft("compare", "a", status=2)
