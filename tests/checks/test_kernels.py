"""Each check finds the bugs that the kernels mark, and nothing else."""

import re
from pathlib import Path

from checked import CheckedCase

KERNELS = Path(__file__).parent.resolve() / "kernels"
WARPS = '{"weft_profile": 2, "name": "warps", "sub_group_size": 32, "lock_step": true}'


def lines_of(finding):
    return {(frame["line"], finding["check"]) for place in finding["places"] for frame in place["frames"]}


class Kernels(CheckedCase):
    def expect_marks(self, name, *flags, options=""):
        lines = enumerate((KERNELS / name).read_text().splitlines(), 1)
        marks = {(number, found[1]) for number, line in lines if (found := re.search(r"\S +// ([a-z0-9-]+)$", line))}
        _, findings = self.check(KERNELS / name, *flags, options=f'-cl-std=CL2.0 -I "{KERNELS}" {options}')
        self.assertEqual("".join(each["text"] for each in findings if not lines_of(each) & marks), "")
        self.assertEqual(marks - set().union(*map(lines_of, findings)), set())

    def test_bounds(self):
        self.expect_marks("bounds.cl", "--check=bounds")

    def test_read_only_alignment_and_division(self):
        self.expect_marks("accesses.cl")

    def test_races(self):
        self.expect_marks("races.cl")

    def test_barriers(self):
        self.expect_marks("barriers.cl", "--check=no-async-copy")

    def test_uninitialized(self):
        self.expect_marks("uninitialized.cl")

    def test_the_rules_of_operations_and_builtins(self):
        self.expect_marks("rules.cl")
        self.expect_marks("rules.cl", "--specialize=always")

    def test_reliance_on_lock_step_has_its_own_name(self):
        self.expect_marks("warps.cl", "--profile", self.write("p.json", WARPS))

    def test_one_work_item_at_a_time_with_full_debugging_information(self):
        self.expect_marks("uninitialized.cl", "--vector-width=1", options="-g")

    def test_specialized_code(self):
        self.expect_marks("races.cl", "--specialize=always")
        self.expect_marks("bounds.cl", "--specialize=always", "--check=bounds")
