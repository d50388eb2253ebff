"""Runs the test host under `weft run --check`."""

import json

from harness import BUILD, Case

CHECKS_HOST = BUILD / "tests/bin/checks-host"
CALLS_HOST = BUILD / "tests/bin/checks-calls"
FOUND_ERRORS = 66


class CheckedCase(Case):
    def check(self, file, *flags, options="", **others):
        return self.run_checked([CHECKS_HOST, file, options], *flags, **others)

    def run_checked(self, command, *flags, status=FOUND_ERRORS, **variables):
        """Returns what was printed, and the findings."""
        log = self.folder / "findings.jsonl"
        log.write_text("")
        words = ["run", "--check", "--check-log", log, *flags, "--", *command]
        printed = self.weft(*words, status=status, **variables).stderr
        return printed, [json.loads(line) for line in log.read_text().splitlines()]
