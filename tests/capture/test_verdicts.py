"""The mock driver plants each kind of difference, and `weft compare` must name it."""

import re

from capturing import Judging

MILLION = 1_000_000
FUSED = ("x[i] * y[i] + out[i]", "fma(x[i], y[i], out[i])")
REORDERED = ("= get_global_id(0)", "= get_global_id(0) * 77 % 4096")


def ulps_above(value, count):
    return f"as_float(as_int({value}) + {count})"


class Verdicts(Judging):
    def test_contraction(self):
        launch = self.judge("out[i] = x[i] * y[i] + out[i];", FUSED)
        self.assert_allowed(launch, "contraction")
        self.assertEqual(launch["explanations"][0]["variation"], "contract=1")
        self.assertEqual(self.launches("--strict", "--ulps", "1")[0]["verdict"], "agrees")

    def test_contraction_of_only_some_products(self):
        body = "float a = x[i] * y[i] - 1.0f; out[i] = a * y[i] + x[i] * out[i];"
        self.assert_allowed(self.judge(body, ("x[i] * y[i] - 1.0f", "fma(x[i], y[i], -1.0f)")), "contraction")

    def test_contraction_against_the_pragma(self):
        launch = self.judge("out[i] = x[i] * y[i] + out[i];", FUSED, top="#pragma OPENCL FP_CONTRACT OFF", status=1)
        self.assertEqual(launch["verdict"], "unexplained")

    def test_flushed_denormals(self):
        plant = ("x[i] * y[i]", "(fabs(x[i]) < FLT_MIN ? 0 : x[i]) * y[i]")
        x = "array('f', [1e-40, 1.0] * (count // 2))"
        self.assert_allowed(self.judge("out[i] = x[i] * y[i];", plant, x=x, extra="-cl-denorms-are-zero"), "denormals")

    def test_math_function_within_its_bound(self):
        launch = self.judge("out[i] = exp(x[i]) * y[i] + 1;", ("exp(x[i])", ulps_above("exp(x[i])", "i % 3")))
        self.assert_allowed(launch, "math")
        self.assertEqual(launch["explanations"][0]["functions"], ["exp"])

    def test_math_function_past_its_bound(self):
        launch = self.judge("out[i] = exp(x[i]);", ("exp(x[i])", ulps_above("exp(x[i])", 6)), status=1)
        self.assertEqual((launch["verdict"], launch["differences"][0]["max_ulps"]), ("unexplained", 6))

    def test_native_function(self):
        plant = ("native_sin(x[i])", ulps_above("sin(x[i])", 4))
        self.assert_allowed(self.judge("out[i] = native_sin(x[i]);", plant), "native")

    def test_division(self):
        self.assert_allowed(self.judge("out[i] = x[i] / y[i];", ("/ y[i]", "* (1 / y[i])")), "division")

    def test_order_of_a_sum(self):
        backwards = "({ float s = 0; for (int j = 63; j >= 0; j--) s += x[(i & ~63) + j]; s; })"
        launch = self.judge("out[i] = work_group_reduce_add(x[i]);", ("work_group_reduce_add(x[i])", backwards))
        self.assert_allowed(launch, "sum-order")

    def test_order_of_float_atomics(self):
        body = "atomic_fetch_add((global atomic_float *)out + i % 4, x[i]);"
        self.assert_allowed(self.judge(body, REORDERED), "atomic-order")

    def test_order_of_a_compare_and_exchange_loop(self):
        body = """
            global int *sum = (global int *)out;
            int old;
            do old = *sum; while (atomic_cmpxchg(sum, old, as_int(as_float(old) + x[i])) != old);
        """
        self.assert_allowed(self.judge(body, REORDERED), "atomic-order")

    def test_order_of_an_append(self):
        body = "global int *list = (global int *)out; if (i % 2) out[1 + atomic_inc(list) % 2048] = i;"
        self.assert_allowed(self.judge(body, REORDERED), "atomic-order")
        launch = self.judge(body, ("= get_global_id(0)", "= max(4, (int)get_global_id(0) * 77 % 4096) | 1"), status=1)
        self.assertEqual(launch["verdict"], "unexplained")

    def test_local_size_of_the_device(self):
        launch = self.judge("out[i] = get_local_size(0);", ("get_local_size(0)", "8"), local=None)
        self.assert_allowed(launch, "local-size")

    def test_filtering_and_written_pixels(self):
        text = '''
            program = build("""
              constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
              kernel void k(read_only image2d_t in, global float4 *out) {
                float at = get_global_id(0) * 0.01371f;
                out[get_global_id(0)] = read_imagef(in, smooth, (float2)(at, 0.5f));
              }
              kernel void paint(write_only image2d_t out) {
                float at = (get_global_id(0) + 500) * 0.01371f - 6.855f;
                write_imagef(out, (int2)(get_global_id(0), 0), at);
              }""")
            run(kernel(program, image(64, 1, FLOAT, floats(256)), buffer(zeros(4096))), 1024)
            run(kernel(program, image(64, 1, UNORM_INT8, zeros(64)), name="paint"), 64)
        '''
        self.capture(text, plant=("* 0.01371f", "* 0.013713f"))
        filtered, painted = self.launches()
        self.assert_allowed(filtered, "filtering")
        self.assert_allowed(painted, "pixel-rounding")

    def test_race(self):
        launch = self.judge("out[i % 64] = x[i];", ("x[i];", "x[4095 - i];"), status=1)
        self.assertEqual((launch["verdict"], launch["findings"][0]["check"]), ("undefined", "races"))

    def test_read_out_of_bounds(self):
        launch = self.judge("out[i] = x[i + 1];", ("x[i + 1]", "i == 4095 ? 5 : x[i + 1]"), status=1)
        self.assertEqual((launch["verdict"], launch["findings"][0]["check"]), ("undefined", "bounds"))

    def test_kernel_that_crashes_the_replay(self):
        launch = self.judge("out[i - 500000000] = 0;", (" - 500000000", ""), status=1)
        self.assertEqual((launch["verdict"], launch["findings"][0]["check"]), ("undefined", "bounds"))

    def test_one_wrong_value_in_a_million(self):
        exact, wrong = "x[i] * y[i] + out[i]", "(i == 765432)"
        for plant in ulps_above(exact, wrong), ulps_above(FUSED[1], f"8 * {wrong}"):
            launch = self.judge(f"out[i] = {exact};", (exact, plant), count=MILLION, status=1)
            self.assert_one_unexplained(launch, "out[765432]")
        self.assertEqual(launch["explanations"][0]["causes"], ["contraction"])

    def test_one_wrong_value_among_errors_of_a_math_function(self):
        plant = ("log(x[i] + 2)", ulps_above("log(x[i] + 2)", "(i == 7777 ? 40 : i % 2)"))
        self.assert_one_unexplained(self.judge("out[i] = log(x[i] + 2);", plant, count=16384, status=1), "out[7777]")

    def test_fields_halves_and_padding(self):
        text = '''
            program = build("""
              #pragma OPENCL EXTENSION cl_khr_fp16 : enable
              typedef struct { char tag; struct { half weight[2]; double mass; } inner; float3 at; } body;
              kernel void k(global body *b) {
                b += get_global_id(0);
                b->tag = -1, b->inner.weight[1] = 1, b->inner.mass = NAN, b->at = 2;
              }""")
            run(kernel(program, buffer(zeros(12 * 8))), 8)
        '''
        harmless = "= 2; ((global char *)b)[1] = ((global char *)b)[47] = 9; b->inner.mass = as_double(-1L);"
        self.capture(text, plant=("= 2;", harmless))
        self.assert_agree(1)
        wrong = "= 2; if (get_global_id(0) == 5) b->inner.weight[1] = 1.003h;"
        self.capture(text, "--overwrite", plant=("= 2;", wrong))
        (found,) = self.launches(status=1)[0]["differences"]
        self.assertEqual((found["first"]["place"], found["max_ulps"], found["values"]), ("b[5].inner.weight[1]", 3, 56))
        for tolerance in "--ulps=3", "--absolute=0.003", "--relative=0.003":
            self.weft("compare", "capture", "--strict", tolerance)
        self.weft("compare", "capture", "--ulps=2", "--absolute=0.002", "--relative=0.002", status=1)

    def test_members_of_base_classes(self):
        text = '''
            program = build("""
              struct Base { int first, second; };
              struct Derived : Base { static constexpr constant int unstored = 1; };
              struct Whole { Derived part; int third; };
              kernel void k(global Whole *w) { w->part.first = 1, w->part.second = 2, w->third = 3; }
            """, "-cl-std=CLC++2021")
            run(kernel(program, buffer(zeros(3))), 1)
        '''
        self.capture(text, plant=("first = 1", "first = 9"))
        (found,) = self.launches(status=1)[0]["differences"]
        self.assertEqual((found["first"]["place"], found["values"]), ("w[0].part.first", 3))

    def test_two_captures_and_their_page(self):
        text = """
            source = "kernel void k(global int *n) { *n = *n * 2 + 1; } // </pre><script>alert(1)</script>"
            made = kernel(source, buffer(zeros(1)))
            for _ in range(4):
                run(made, 1)
        """
        self.capture(text, into="right")
        self.capture(text, into="<b>wrong", plant=("+ 1", "+ 1 + (*n == 1)"))
        report = self.report("right", "<b>wrong", "--html", "page.html", status=1)
        self.assertEqual([pair["relation"] for pair in report["pairs"]], ["same", "depart", *["other-inputs"] * 2])
        # The error does not pile up: later launches start from the vendor's own result.
        verdicts = [launch["verdict"] for launch in report["captures"][1]["launches"]]
        self.assertEqual(verdicts, ["agrees", "unexplained", "agrees", "agrees"])
        page = (self.folder / "page.html").read_text()
        self.assertEqual((page.count("<tr>"), page.count("<svg")), (5, 2))
        self.assertIn("&#60;/pre&#62;&#60;script&#62;alert(1)", page)
        self.assertIsNone(re.search(r'<script|<b>|src=|href="[^#]', page))

    def test_a_page_is_utf_8_whatever_the_source_is(self):
        text = r"""
            source = b"kernel void k(global int *n) { *n = 1; } // \xe9t\xe9 \xc3\xbc \x85 \xed\xa0\x80 \xc3"
            run(kernel(source.decode(errors="surrogateescape"), buffer(zeros(1))), 1)
        """
        self.capture(text, into="wrong", plant=("= 1", "= 2"))
        self.report("wrong", "--html", "page.html", status=1)
        page = (self.folder / "page.html").read_bytes().decode()
        self.assertIn("// \u00e9t\u00e9 \u00fc \ufffd \u00ed\u00a0\ufffd \u00c3", page)
