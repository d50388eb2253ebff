"""What the user sees: reports, the summary, the exit status, SARIF and suppressions."""

import json
import signal

from checked import CHECKS_HOST, FOUND_ERRORS, CheckedCase

OVERFLOWS = """\
void put(global int *to, int i) { to[i] = 1; }
kernel void k(global int *out) {
\tput(out, get_global_id(0) + 2);
}
"""
RACES = "kernel void k(global int *out) {\n  out[0] = 7;\n  out[1] = get_global_id(0);\n}\n"
CORRECT = "kernel void k(global int *out) { out[get_global_id(0)] = 1; }\n"

SPIR_V = """\
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
%debug = OpExtInstImport "OpenCL.DebugInfo.100"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
%file = OpString "far.cl"
%name = OpString "k"
OpName %out "out"
%void = OpTypeVoid
%int = OpTypeInt 32 0
%pointer = OpTypePointer CrossWorkgroup %int
%signature = OpTypeFunction %void %pointer
%far = OpConstant %int 256
%source = OpExtInst %void %debug DebugSource %file
%unit = OpExtInst %void %debug DebugCompilationUnit 65536 5 %source OpenCL_C
%type = OpExtInst %void %debug DebugTypeFunction None %void
%scope = OpExtInst %void %debug DebugFunction %name %type %source 1 0 %unit %name FlagIsDefinition 1 %k
%k = OpFunction %void None %signature
%out = OpFunctionParameter %pointer
%start = OpLabel
%enter = OpExtInst %void %debug DebugScope %scope
OpLine %file 2 5
%place = OpInBoundsPtrAccessChain %pointer %out %far
OpStore %place %far Aligned 4
OpReturn
OpFunctionEnd
"""


class Reports(CheckedCase):
    def test_a_report_names_the_place_the_callers_the_work_item_and_the_object(self):
        printed, _ = self.check(self.write("k.cl", OVERFLOWS))
        self.assertEqual(
            printed,
            "<k-c5191aaf>:1:41: error: out-of-bounds write of 4 bytes by work-item 254 in kernel 'k': "
            "offset 1024 in the argument 'out', a sub-buffer of 1024 bytes [bounds]\n"
            "    1 | void put(global int *to, int i) { to[i] = 1; }\n"
            "      |                                         ^\n"
            "<k-c5191aaf>:3:2: note: 'put' was called from here\n"
            "    3 |  put(out, get_global_id(0) + 2);\n"
            "      |  ^\n"
            "note: found 2 times in this launch\n"
            "weft: the checks found 1 error:\n"
            "  <k-c5191aaf>:1:41: bounds in kernel 'k', 2 times\n",
        )

    def test_line_directives_name_the_file(self):
        printed, _ = self.check(self.write("k.cl", '// generated\r\n#line 40 "blur.cl"\r\n' + OVERFLOWS))
        self.assertIn("blur.cl:40:41: error:", printed)
        self.assertIn("   40 | void put(", printed)

    def test_a_correct_program_prints_nothing(self):
        self.assertEqual(self.check(self.write("k.cl", CORRECT), status=0), ("", []))

    def test_only_the_chosen_checks_are_made(self):
        file = self.write("k.cl", RACES)
        self.assertEqual(self.check(file, "--check=bounds", status=0), ("", []))
        for checks, lines in ("races", [3]), ("same-value", [2, 3]):
            _, findings = self.check(file, f"--check={checks}")
            self.assertEqual(sorted(each["places"][0]["frames"][0]["line"] for each in findings), lines)
        self.assertIn("--check must be", self.weft("run", "--check=typos", "true", status=2).stderr)

    def test_the_cache_keeps_checked_code_apart(self):
        file = self.write("k.cl", RACES)
        for _ in range(2):
            self.assertEqual(self.weft("run", CHECKS_HOST, file).stderr, "")
            self.check(file)

    def test_the_setting_alone_reports_and_sums_up(self):
        printed = self.call(CHECKS_HOST, self.write("k.cl", RACES), WEFT_CHECK="all").stderr
        self.assertIn("error: data race", printed)
        self.assertIn("note: it races with this write by work-item", printed)
        self.assertIn("weft: the checks found 1 error", printed)

    def test_cxx_templates(self):
        file = self.write("k.cl", "template <class T> " + OVERFLOWS.replace("global int *to", "T *to"))
        self.assertIn("'put<__global int>' was called from here", self.check(file, options="-cl-std=CLC++2021")[0])

    def test_spir_v_with_lines(self):
        self.write("far.cl", "kernel void k(global int *out) {\n    out[256] = 256;\n}\n")
        self.call("spirv-as", "--target-env", "spv1.0", self.write("k.spvasm", SPIR_V), "-o", "k.spv")
        printed, _ = self.check("k.spv")
        self.assertRegex(printed, r"far.cl:2:5: error: out-of-bounds write .* 'out'.*\n +2 \| +out\[256\]")


class Processes(CheckedCase):
    def test_children_count_and_are_summed_up_once(self):
        script = '"$0" "$1"; "$0" "$1"; true'
        words = ["run", "--check", "sh", "-c", script, CHECKS_HOST, self.write("k.cl", OVERFLOWS)]
        printed = self.weft(*words, status=FOUND_ERRORS).stderr
        self.assertEqual(printed.count("weft: the checks found"), 1)
        self.assertIn("bounds in kernel 'k', 4 times", printed)

    def test_failures_and_signals_pass_through(self):
        self.weft("run", "--check", "sh", "-c", "exit 37", status=37)
        self.weft("run", "--check", "no-such-program", status=127)
        self.weft("run", "--check", "sh", "-c", "kill -TERM $PPID; exec sleep 100", status=-signal.SIGTERM)


class Files(CheckedCase):
    def results(self):
        return json.loads((self.folder / "report.sarif").read_text())["runs"][0]["results"]

    def test_sarif_finds_the_file_that_the_source_came_from(self):
        file = self.write("my kernels/k.cl", OVERFLOWS)
        self.weft("run", "--report", "report.sarif", CHECKS_HOST, file, status=FOUND_ERRORS)
        (result,) = self.results()
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((result["ruleId"], result["level"], result["occurrenceCount"]), ("bounds", "error", 2))
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]), ("my%20kernels/k.cl", 1))
        self.assertEqual(len(result["stacks"][0]["frames"]), 2)

    def test_a_byte_order_mark_and_accents_move_no_place(self):
        line = "kernel void k(global int *out) { /* \u00e9t\u00e9 */ out[256] = 1; }"
        printed, _ = self.check(self.write("k.cl", f"\ufeff{line}\r\n"), "--report", "report.sarif")
        (result,) = self.results()
        place, before = result["locations"][0]["physicalLocation"], line.index("=")
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startColumn"]), ("k.cl", before + 1))
        self.assertEqual(result["suppressions"], [])
        self.assertIn(f"      | {' ' * before}^\n", printed)

    def test_latin_1_is_recoded_and_moves_no_place(self):
        line = "kernel void k(global int *out) { /* 5 \u00b5m, \u00e9t\u00e9 */ out[256] = 1; }"
        file = self.folder / "k.cl"
        file.write_text(line, encoding="latin-1")
        printed, _ = self.check(file, "--report", "report.sarif")
        place, before = self.results()[0]["locations"][0]["physicalLocation"], line.index("=")
        self.assertEqual(place["artifactLocation"]["uri"], "k.cl")
        self.assertEqual((place["region"]["startColumn"], place["region"]["snippet"]["text"]), (before + 1, line))
        self.assertIn(f"{line}\n      | {' ' * before}^\n", printed)

    def test_a_report_is_written_once_whatever_the_setting(self):
        file = self.write("k.cl", OVERFLOWS)
        self.weft("run", "--report", "report.sarif", CHECKS_HOST, file, status=FOUND_ERRORS, WEFT_CHECK="")
        self.assertEqual(len(self.results()), 1)
        self.weft("run", "--report", "report.sarif", "true", WEFT_CHECK="none")
        self.assertEqual(self.results(), [])
        self.assertEqual(json.loads(self.weft("run", "--report", "/dev/stdout", "true").stdout)["version"], "2.1.0")

    def test_a_log_that_cannot_be_written_is_named(self):
        words = "run", "--check", "--check-log", "no/folder", CHECKS_HOST, self.write("k.cl", OVERFLOWS)
        self.assertRegex(self.weft(*words, status=FOUND_ERRORS).stderr, "cannot write findings to .*no/folder")

    def test_suppressions(self):
        file = self.write("k.cl", '#line 1 "src/k.cl"\n' + OVERFLOWS)
        for rule in "bounds:k", "*:pu?", "b*s:k", "bounds: k.cl:3":
            accepted = self.write("known", f"\ufeff# Accepted.\r\n\r\n{rule}\r\n")
            printed, _ = self.check(file, "--suppressions", accepted, "--report", "report.sarif", status=0)
            self.assertEqual((printed, self.results()[0]["suppressions"]), ("", [{"kind": "external"}]))
        self.check(file, "--suppressions", self.write("known", "races:k\nbounds:k.cl:2\n"))

    def test_suppressions_may_end_their_lines_in_any_way(self):
        file = self.write("k.cl", OVERFLOWS)
        self.check(file, "--suppressions", self.write("known", "\ufeff# Accepted.\rraces:k\rbounds:k\r"), status=0)
        bad = self.write("known", "# Fine.\r\nraces:k\rbonds:k\n")
        self.assertIn("known:3:", self.weft("run", "--check", "--suppressions", bad, "true", status=2).stderr)

    def test_bad_files_stop_the_command(self):
        bad = self.write("known", "# Fine.\nbonds:k\n")
        self.assertIn("known:2:", self.weft("run", "--check", "--suppressions", bad, "true", status=2).stderr)
        self.weft("run", "--check", "--suppressions", "absent", "true", status=2)
        self.weft("run", "--report", "no/folder", "true", status=1)
