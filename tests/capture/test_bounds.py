"""Each value is judged by its own bound, whatever its neighbours or the kernel's other faults do."""

from capturing import CaptureCase, Judging

APPEND = "global int *list = (global int *)out; int s = atomic_add(list, 1 + i % 3); if (i) list[i] = s;"
CHAOS = "float a = x[i] / 2.1f; for (int j = 0; j < 200; ++j) a = 3.99f * a * (1 - a) * cos(1e-3f * a);"


class Bounds(Judging):
    def unexplained(self, launch):
        self.assertEqual(launch["verdict"], "unexplained", launch)
        return sum(found["unexplained"] for found in launch["differences"])

    def test_exact_values_beside_chaotic_ones(self):
        plant = ("? y[i] : a", "? y[i] * (i == 77 ? 1.3f : 1) : a * 0.5f")
        launch = self.judge(CHAOS + "out[i] = i % 2 ? y[i] : a;", plant, count=256, status=1)
        self.assert_one_unexplained(launch, "out[77]")
        self.assertEqual(launch["differences"][0]["beyond_judging"], 128)

    def test_values_beyond_judging_are_told(self):
        self.assertEqual(self.judge(CHAOS + "out[i] = a;", ("= a;", "= -a;"), count=64)["verdict"], "allowed")
        self.assertIn("64 values are beyond judging", self.weft("compare", "capture", "--strict", status=1).stdout)

    def test_integers_made_from_floats_have_a_range(self):
        body = "((global int *)out)[i] = (int)(exp(x[i]) * 1e8f);"
        self.assert_allowed(self.judge(body, ("1e8f)", "1e8f) + 16")), "math")
        self.assert_one_unexplained(self.judge(body, ("1e8f)", "1e8f) + (i == 9) * 9999"), status=1), "out[9]")

    def test_count_of_an_uncertain_loop(self):
        body = "int n = 0; for (float a = x[i]; a > 1e-3f && n < 300; a = native_sin(a) * 0.9f) ++n; out[i] = n;"
        self.assertEqual(self.unexplained(self.judge(body, ("= n;", "= i == 5 ? 301 : n;"), count=64, status=1)), 1)

    def test_each_byte_of_a_packed_colour(self):
        body = """
            uint4 c = convert_uint4_sat_rte(100 * native_sqrt((float4)(x[i], y[i], x[i] + 1, y[i] / 4)));
            ((global uint *)out)[i] = c.x | c.y << 8 | c.z << 16 | c.w << 24;
        """
        launch = self.judge(body, ("c.x |", "c.x ^ 8 |"), status=1)
        self.assertEqual(self.unexplained(launch), 4096)

    def test_offsets_from_atomics_have_a_range(self):
        self.assertEqual(self.judge(APPEND, ("] = s", "] = s ^ 1"))["verdict"], "allowed")
        plant = ("] = s", "] = i == 7 ? -5 : s")
        self.assert_one_unexplained(self.judge(APPEND, plant, status=1), "out[7]")

    def test_correctly_rounded_division(self):
        option = "-cl-fp32-correctly-rounded-divide-sqrt"
        self.unexplained(self.judge("out[i] = x[i] / y[i];", ("/ y[i]", "* (1 / y[i])"), extra=option, status=1))

    def test_flushing_needs_leave(self):
        plant = ("x[i] * y[i]", "(fabs(x[i]) < FLT_MIN ? 0 : x[i]) * y[i]")
        launch = self.judge("out[i] = x[i] * y[i];", plant, x="array('f', [1e-40, 1.0] * (count // 2))", status=1)
        self.assertEqual(self.unexplained(launch), 2048)

    def test_relaxed_math_may_drop_a_compensation(self):
        body = """
            float s = 0, c = 0;
            for (int j = 0; j < 64; ++j) { float v = x[j] * y[i] - c, t = s + v; c = (t - s) - v; s = t; }
            out[i] = s;
        """
        launch = self.judge(body, ("(t - s) - v", "0"), count=64, extra="-cl-fast-relaxed-math")
        self.assertEqual(launch["verdict"], "allowed")

    def test_relaxed_math_may_divide_by_an_estimate(self):
        body, option = "out[i] = x[i] / y[i];", "-cl-fast-relaxed-math"
        self.assert_allowed(self.judge(body, ("/ y[i]", "/ y[i] * 1.0003f"), extra=option), "division")
        self.unexplained(self.judge(body, ("/ y[i]", "/ y[i] * 1.003f"), extra=option, status=1))

    def test_finding_excuses_only_what_it_reaches(self):
        faults = {
            "races": "if (i > 0) out[0] = i; else return; out[i] = x[i];",
            "signed-overflow": "out[i] = x[i] + ((i == 0 ? INT_MAX : i) + 1) / 2;",
            "division": "out[i] = x[i] + 8 / i;",
            "conversion": "out[i] = x[i] + (uint)(i - 1.5f + 0.5f * (i > 0));",
            "bounds": "out[i] = x[i] + y[i - 1];",
        }
        for check, body in faults.items():
            with self.subTest(check):
                launch = self.judge(body + "/**/", ("/**/", "out[0] = 7;"), count=64, status=1)
                self.assertEqual((launch["verdict"], launch["findings"][0]["check"]), ("undefined", check))
                launch = self.judge(body + "/**/", ("/**/", "out[0] = 7; if (i == 9) out[i] = 0;"), count=64, status=1)
                self.assert_one_unexplained(launch, "out[9]")

    def test_lines_in_each_report_and_one_group_for_the_vendor(self):
        body = """
            float loose = native_exp(x[i]);
            float tight = exp(y[i]) + get_group_id(0) + get_global_size(0) / 4096;
            out[i] = loose + tight;
        """
        plant = ("loose + tight", "loose + tight + (i == 200)")
        place = self.judge(body, plant, status=1)["differences"][0]["first_unexplained"]
        self.assertEqual((place["stored_at"]["text"], place["group"]), ("out[i] = loose + tight;", [3, 0, 0]))
        self.assertEqual(place["contributions"][0]["text"], "float loose = native_exp(x[i]);")
        self.assertTrue(float(place["bound"]["low"]) < float(place["reference"]) < float(place["bound"]["high"]))
        summary = self.weft("compare", "capture", "--html", "page.html", status=1).stdout
        self.assertIn(f"stored by group (3, 0, 0) at line {place['stored_at']['line']}: out[i] =", summary)
        self.assertRegex((self.folder / "page.html").read_text(), r'<mark class="stores"> *out\[i\] = loose')

        self.weft("extract", "capture", "--launch", "1", "--group", "-o", "bug")
        self.folder /= "bug"
        self.assertIn("offset[3] = {192, 0, 0}, global[3] = {64, 0, 0}", (self.folder / "reproduce.c").read_text())
        printed = self.reproduce(plant=plant, status=1)
        self.assertRegex(printed, rf"1 values of out differ, most at out\[200\]: .*, expected {place['reference'][:6]}")


class Captures(CaptureCase):
    def test_the_vendors_macros_choose_the_path(self):
        text = """
            source = "\\ufeff#if defined(__ACME__) && __ACME__ > 2\\r\\n"
            source += "#define N 7\\r\\n#else\\r\\n#define N 1\\r\\n#endif\\r\\n"
            run(kernel(source + "kernel void k(global int *n) { *n = N; }", buffer(zeros(1))), 1)
        """
        self.weft("capture", "-o", "capture", "--", *self.program(text), MOCK_MACRO="__ACME__=3", **self.on_mock())
        self.assert_agree(1)

    def test_a_path_that_cannot_be_built_blames_nobody(self):
        text = """
            source = "kernel void k(global int *n) {\\n#ifdef __ACME__\\n*n = acme();\\n#endif\\n}"
            run(kernel(source, buffer(zeros(1))), 1)
        """
        self.weft(
            "capture",
            "-o",
            "capture",
            "--",
            *self.program(text),
            MOCK_MACRO="__ACME__",
            **self.on_mock(("acme()", "5")),
        )
        (launch,) = self.launches(status=2)
        self.assertEqual(launch["verdict"], "not-replayed")
        self.assertIn("with the vendor's macros", launch["remark"])

    def test_a_buffer_that_nobody_wrote(self):
        text = """
            fresh = make("clCreateBuffer", context, 0, 256, None)
            run(kernel("kernel void k(global int *a, global int *sum) { *sum = *a; }", fresh, buffer(zeros(1))), 1)
        """
        for name, byte in ("a", 1), ("b", 2):
            self.weft("capture", "-o", name, "--", *self.program(text), MOCK_FRESH=str(byte), **self.on_mock())
        divergence = self.report("a", "b", status=1)["divergence"]
        self.assertEqual((divergence["name"], divergence["writer"]), ("a", "nobody"))
        self.assertIn("nobody had written it", self.weft("compare", "a", "b", status=1).stdout)

    def test_every_kind_of_write_between_launches_is_seen(self):
        text = """
            a, b, other = buffer(zeros(64)), buffer(zeros(64)), new_queue()
            add = kernel("kernel void k(global uint *a, global uint *b) { *b += *a + a[32]; }", a, b)
            part = sub_buffer(a, 128, 128)
            for write in (
                lambda: call("clEnqueueWriteBuffer", queue, a, 1, 0, 4, array("I", [3]), 0, None, None),
                lambda: call("clEnqueueFillBuffer", queue, part, array("I", [5]), 4, 0, 4, 0, None, None),
                lambda: call("clEnqueueCopyBuffer", queue, b, a, 0, 0, 4, 0, None, None),
                lambda: run(kernel(build("kernel void unseen(global uint *a) { ++*a; }"), a, name="unseen"), 1),
                lambda: call("clEnqueueWriteBuffer", other, a, 1, 0, 4, array("I", [9]), 0, None, None),
                lambda: None,
            ):
                run(add, 1)
                write()
        """
        self.capture(text, "--kernel", "k")
        self.assert_agree(6)

    def test_even_samples(self):
        text = """
            made = kernel("kernel void k(global int *n) { ++*n; }", buffer(zeros(1)))
            for _ in range(41):
                run(made, 1)
        """
        self.capture(text, "--every", "2")
        self.assert_agree(21)
        self.assertEqual(
            [launch["launch"] for launch in self.launches("--sample", "3", "--jobs", "3", "--memory", "1")], [1, 11, 21]
        )
