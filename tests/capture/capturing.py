"""Captures small Python programs on the mock driver."""

import json
import os
import sys
import textwrap
from pathlib import Path

from harness import BUILD, SANITIZERS, Case

HERE = Path(__file__).resolve().parent
MOCK = BUILD / "tests/bin/libmock-driver.so"

COUNT = """
count = build("kernel void k(global uint *n) { n[get_global_id(0)] += 1; }")
memory = buffer(zeros(64))
"""


class CaptureCase(Case):
    def setUp(self):
        super().setUp()
        self.environment["XDG_CACHE_HOME"] = os.environ["XDG_CACHE_HOME"]

    def program(self, text, start=""):
        return (sys.executable, "-B", "-c", "from application import *\n" + start + textwrap.dedent(text))

    def on_mock(self, plant=(None, None)):
        """The plant is a piece of the kernel's source, and what the mock compiles in its place."""
        return {"OCL_ICD_VENDORS": MOCK, "PYTHONPATH": HERE, "MOCK_FROM": plant[0], "MOCK_TO": plant[1]}

    def capture(self, text, *flags, start="", plant=(None, None), into="capture", status=0):
        words = ("capture", "-o", into, *flags, "--", *self.program(text, start))
        return self.weft(*words, status=status, **self.on_mock(plant))

    def reproduce(self, *words, plant=(None, None), status=0):
        """Builds the extracted program in the current folder, and runs it. It leaves its objects to the exit."""
        runtime = [f"-fsanitize={SANITIZERS}", "-fsanitize-link-c++-runtime"] if SANITIZERS else []
        self.call(os.environ["CC"], "-Wall", "-Werror", *runtime, "reproduce.c", "-lOpenCL")
        return self.call("./a.out", *words, status=status, LSAN_OPTIONS="detect_leaks=0", **self.on_mock(plant)).stdout

    def report(self, *words, status=0):
        return json.loads(self.weft("compare", "--json", *words, status=status).stdout)

    def launches(self, *flags, status=0):
        return self.report("capture", *flags, status=status)["captures"][0]["launches"]

    def assert_agree(self, count):
        self.assertEqual([launch["verdict"] for launch in self.launches("--strict")], ["agrees"] * count)


class Judging(CaptureCase):
    def judge(self, body, plant, *, count=4096, local=64, status=0, top="", x="floats(count)", extra="", flags=()):
        """Runs a kernel over three arrays of floats, and returns the report on its launch."""
        source = f"""{top}
            kernel void k(global const float *x, global const float *y, global float *out) {{
              int i = get_global_id(0);
              {body}
            }}"""
        text = f"""
            count = {count}
            program = build({source!r}, "-cl-std=CL3.0 {extra}")
            arrays = {x}, floats(count + 1), floats(count + 2)[:count]
            run(kernel(program, *map(buffer, arrays)), count, {local})
        """
        self.capture(text, "--overwrite", plant=plant)
        (launch,) = self.launches(*flags, status=status)
        return launch

    def assert_allowed(self, launch, *causes):
        named = [cause for explanation in launch["explanations"] for cause in explanation["causes"]]
        self.assertEqual((launch["verdict"], named), ("allowed", list(causes)), launch)
        self.weft("compare", "capture", "--strict", status=1)

    def assert_one_unexplained(self, launch, place):
        (found,) = launch["differences"]
        self.assertEqual((launch["verdict"], found["unexplained"]), ("unexplained", 1), launch)
        self.assertEqual(found["first_unexplained"]["place"], place)
