"""`weft build`, and program binaries."""

from harness import SOURCE, STORES_42, Case

SCALE = """kernel void scale(global float *data, int n) {
  for (int i = 0; i < n; i++)
    data[get_global_id(0)] *= data[get_global_id(0)] + 1;
}
kernel void other(global int *data) { data[get_global_id(0)] = 1; }
"""


class Build(Case):
    def test_diagnostics_name_the_file_and_line(self):
        self.write("bad.cl", "kernel void k() {\n  missing = 1;\n}\n")
        self.assertIn("bad.cl:2:3: error: use of undeclared identifier", self.weft("build", "bad.cl", status=1).stderr)

    def test_options_pass_through_with_their_spaces_and_quotes(self):
        self.write("my headers/it's.h", "#define HALF 21\n")
        self.write("k.cl", "#include NAME\n" + STORES_42.replace("42", "VALUE"))
        options = ["-I", "my headers", '-DNAME="it\'s.h"', "-D", "VALUE=HALF + 21", "-cl-std=CL3.0", "-w"]
        self.weft("build", *options, "k.cl", "-o", "k.bin")
        self.host("binary:k.bin")

    def test_bad_input(self):
        self.write("k.cl", STORES_42)
        self.assertIn("-cl-nonsense", self.weft("build", "k.cl", "-cl-nonsense", status=2).stderr)
        self.assertIn("absent.cl", self.weft("build", "absent.cl", status=1).stderr)
        self.weft("build", ".", status=1)
        self.weft("build", status=2)
        self.weft("build", "k.cl", "--explain", "--kernel", "absent", status=2)
        self.weft("build", "k.cl", "--explain", "--fix", "out=1", status=2)
        self.weft("build", "k.cl", "-o", "absent/k.bin", status=1)

    def test_a_failed_build_keeps_the_old_output(self):
        self.write("bad.cl", "nonsense")
        output = self.write("k.bin", "old")
        self.weft("build", "bad.cl", "-o", "k.bin", status=1)
        self.assertEqual(output.read_text(), "old")

    def test_explain_covers_each_kernel_by_line(self):
        self.write("k.cl", SCALE)
        text = self.weft("build", "k.cl", "--explain").stdout
        for part in "scale", "other", "k.cl:3", "k.cl:5":
            self.assertIn(part, text)
        self.assertNotIn("scale", self.weft("build", "k.cl", "--explain", "--kernel", "other").stdout)

    def test_listings_follow_the_variant(self):
        self.write("k.cl", SCALE)
        emit = ["build", "k.cl", "--kernel", "scale", "--emit"]
        self.assertIn("<8 x float>", self.weft(*emit, "ir", "--vector-width", "8").stdout)
        self.assertIn("mulps", self.weft(*emit, "asm", "--vector-width", "4", "--cpu", "sse4.2").stdout)
        self.assertNotIn("fmul", self.weft(*emit, "ir", "--hot", "--local-size", "64", "--fix", "n=0").stdout)

    def test_spirv(self):
        self.call("spirv-as", "--target-env", "spv1.0", SOURCE / "tests/cli/samples/stores-42.spvasm", "-o", "k.spv")
        self.weft("build", "k.spv", "-o", "k.bin")
        self.host("binary:k.bin")

    def test_a_binary_of_format_1_still_runs(self):
        self.host(f"binary:{SOURCE}/tests/cli/samples/format-1.bin")

    def test_a_binary_of_format_2_still_runs(self):
        self.host(f"binary:{SOURCE}/tests/cli/samples/format-2.bin")

    def test_a_binary_of_format_3_still_runs_and_is_built_again_for_the_checks(self):
        for checks in "none", "all":
            self.host(f"binary:{SOURCE}/tests/cli/samples/format-3.bin", WEFT_CHECK=checks)


class Linking(Case):
    """What generated code may call."""

    def test_missing_instructions_become_library_calls(self):
        source = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global uint *out) {
          volatile double six = 6.0001;
          volatile half seven = 7;
          volatile float one = 1;
          out[get_global_id(0)] = fma((float)((half)six * seven), one, atan(one - 1));
        }"""
        self.write("k.cl", source)
        self.host("file:k.cl", WEFT_CPU="sse4.2")
        self.host("file:k.cl")

    def test_a_helper_that_nothing_defines_fails_the_build(self):
        source = """typedef struct __attribute__((packed)) { char tag; long count; } Odd;
        kernel void k(global Odd *out) { __atomic_fetch_add(&out->count, 1, __ATOMIC_RELAXED); }"""
        self.write("k.cl", source)
        log = self.weft("build", "k.cl", "-w", "-o", "k.bin", status=1).stderr
        self.assertIn("kernel 'k'", log)
        self.assertIn("__atomic_", log)
