"""How `--shuffle` tells its seed."""

import re

from harness import Case

SHOWS_SEED = ["sh", "-c", "echo $WEFT_SHUFFLE"]


class Seeds(Case):
    def announced(self, result):
        return re.findall(r"--shuffle=(\d+) repeats this run", result.stderr)

    def test_a_given_seed_is_printed(self):
        result = self.weft("run", "--shuffle=7", *SHOWS_SEED)
        self.assertEqual((self.announced(result), result.stdout), (["7"], "7\n"))

    def test_a_drawn_seed_is_printed_and_handed_to_the_command(self):
        results = [self.weft("run", "--shuffle", "--", *SHOWS_SEED) for _ in range(3)]
        for result in results:
            self.assertEqual(self.announced(result), result.stdout.split())
        self.assertGreater(len({result.stdout for result in results}), 1)

    def test_the_driver_prints_only_a_seed_that_it_drew(self):
        self.assertEqual(len(self.announced(self.host("run:1", WEFT_SHUFFLE="random"))), 1)
        self.assertEqual(self.host("run:1", WEFT_SHUFFLE=7).stderr, "")

    def test_bad_values_stop_the_command(self):
        self.assertIn("--shuffle must be", self.weft("run", "--shuffle=often", "true", status=2).stderr)
        self.assertIn("--vary must be", self.weft("run", "--vary", "speed=1", "true", status=2).stderr)
