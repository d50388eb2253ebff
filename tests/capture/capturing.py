"""Captures small Python programs on the mock driver."""

import json
import os
import sys
import textwrap
from pathlib import Path

from harness import BUILD, Case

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

    def report(self, *words, status=0):
        return json.loads(self.weft("compare", "--json", *words, status=status).stdout)

    def launches(self, *flags, status=0):
        return self.report("capture", *flags, status=status)["captures"][0]["launches"]

    def assert_agree(self, count):
        self.assertEqual([launch["verdict"] for launch in self.launches("--strict")], ["agrees"] * count)
