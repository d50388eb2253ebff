"""gdb and perf on kernels."""

from harness import HOST, Case

STEPS = """typedef struct { int low; float high; } Pair;
int twice(int value) {
  return 2 * value;
}
kernel void k(global uint *out) {
  local int tile[16];
  int id = get_global_id(0);
  float2 halves = (float2)(id, 1) * 0.5f;
  Pair pair = {id + 1, 2.5f};
  int unused = twice(id);
  tile[get_local_id(0)] = id;
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = 0;
  for (int i = 0; i < 4; i++)
    sum += tile[i] - tile[0];
  out[id] = sum + 36;
}
"""

BUSY = """kernel void k(global uint *out) {
  uint x = get_global_id(0);
  for (int i = 0; i < 20000; i++)
    x = x * x + i;
  out[get_global_id(0)] = x * x == 2 ? 0 : 42;
}
"""


class Gdb(Case):
    def debug(self, *commands):
        self.write("steps.cl", STEPS)
        self.write("k.cl", '#include "steps.cl"\n')
        script = [word for command in ["set breakpoint pending on", *commands] for word in ("-ex", command)]
        return self.call("gdb", "-nx", "-batch", *script, "--args", HOST, "options:-g -I.", "file:k.cl").stdout

    def assert_prints(self, text, *values):
        for number, value in enumerate(values, 1):
            self.assertIn(f"${number} = {value}\n", text)

    def test_variables_and_ids_after_a_barrier(self):
        names = "id", "sum", "i", "halves", "pair", "unused", "tile[15]", "work_item.local_id", "work_item.group_id[0]"
        stop = "break steps.cl:15 if work_item.global_id[0] == 37 && i == 3"
        text = self.debug(stop, "run", *(f"print {name}" for name in names), "delete", "continue")
        self.assertIn("sum += tile[i] - tile[0];", text)
        self.assert_prints(text, 37, 3, 3, "{18.5, 0.5}", "{low = 38, high = 2.5}", 74, 47, "{5, 0, 0}", 2)
        self.assertIn("exited normally", text)

    def test_a_called_function_has_its_own_frame(self):
        text = self.debug("break steps.cl:3 if value == 9", "run", "backtrace 2", "up", "print work_item.global_id[0]")
        self.assertRegex(text, r"#0 +twice \(value=9\) at .*steps.cl:3\n#1 .*k \(out=0x\w+\) at .*steps.cl:10")
        self.assert_prints(text, 9)


class Perf(Case):
    def test_samples_name_the_kernel(self):
        self.write("k.cl", BUSY)
        self.call("perf", "record", "-N", "-e", "cpu-clock:u", "-o", "samples", HOST, "launches:20", "file:k.cl")
        self.assertIn(" k.kernel\n", self.call("perf", "script", "-i", "samples", "-F", "ip,sym").stdout)
