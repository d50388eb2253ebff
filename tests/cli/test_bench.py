"""weft-bench. Its workloads check their own results, so this also runs each of them on Weft."""

import json
from statistics import geometric_mean
from xml.etree import ElementTree

from harness import BUILD, Case

BENCH = BUILD / "bin/weft-bench"
BRIEFLY = ["--rounds", "2", "--seconds", "0", "--warm-up", "0"]


class Bench(Case):
    def results(self):
        return json.loads((self.folder / "weft-bench-results/results.json").read_text())

    def test_every_workload_is_right_on_weft(self):
        listed = [line.split("\t")[1] for line in self.call(BENCH, "--list").stdout.splitlines()]
        table = self.call(BENCH, *BRIEFLY).stdout
        results = self.results()
        self.assertEqual(list(results["drivers"]), ["weft"])
        self.assertIn("Weft", results["drivers"]["weft"]["device"])
        self.assertEqual(list(results["workloads"]), listed)
        for name, workload in results["workloads"].items():
            self.assertEqual(len(workload["drivers"]["weft"]["rounds"]), 2, name)
            self.assertIn(f"| {name} ", table)

    def test_compares_with_other_drivers_and_survives_a_broken_one(self):
        self.write("more drivers/again.icd", f"{BUILD}/lib/./libweft.so\r\n")
        self.write("more drivers/<broken&>.icd", "no-such-library.so\n")
        self.call(BENCH, *BRIEFLY, "--driver", "more drivers", "round-trip")
        results = self.results()
        workload = results["workloads"]["round-trip"]
        drivers = workload["drivers"]
        self.assertIn("looking for a platform", drivers["<broken&>"]["failure"])
        self.assertAlmostEqual(workload["lead"], drivers["again"]["seconds"] / drivers["weft"]["seconds"])
        self.assertAlmostEqual(results["mean_lead"]["latency"], workload["lead"])
        self.assertIsNone(results["mean_lead"]["throughput"])
        chart = ElementTree.parse(self.folder / "weft-bench-results/chart.svg")
        self.assertIn("<broken&>", "".join(chart.getroot().itertext()))

    def test_a_sweep_holds_each_choice_against_the_best_candidate(self):
        names = ["fir", "chacha", "round-trip"]
        table = self.call(BENCH, *BRIEFLY, "--sweep", "--race", "0", *names).stdout
        rows = {cells[1].strip(): cells[2:-1] for cells in (line.split("|") for line in table.splitlines())}
        sweep = json.loads((self.folder / "weft-bench-results/sweep.json").read_text())
        self.assertIn("Weft", sweep["device"])
        self.assertEqual(list(sweep["workloads"]), names)
        candidates = [*(f"rank-{rank}" for rank in range(7)), "first-tier"]
        choices = {"first_guess": "rank-0", "after_racing": "default"}
        for name, workload in sweep["workloads"].items():
            seconds = {run: outcome["seconds"] for run, outcome in workload["runs"].items()}
            self.assertEqual(list(seconds), [*candidates, "default"])
            best = min(candidates, key=seconds.__getitem__)
            self.assertEqual((workload["best"], rows[name][0].strip()), (best, best))
            for cell, (choice, run) in zip(rows[name][2:], choices.items(), strict=True):
                self.assertAlmostEqual(workload["regret"][choice], seconds[run] / seconds[best])
                self.assertEqual(cell.strip(), f"{workload['regret'][choice]:.2f}")
        for cell, choice in zip(rows["geometric mean"][2:], choices, strict=True):
            mean = geometric_mean(sweep["workloads"][name]["regret"][choice] for name in ("fir", "chacha"))
            self.assertAlmostEqual(sweep["mean_regret"][choice], mean)
            self.assertEqual(cell.strip(), f"{mean:.2f}")

    def test_a_sweep_lists_what_failed(self):
        options = "--sweep", "--race", "0", "fir"
        table = self.call(BENCH, *BRIEFLY, *options, status=1, WEFT_BUILD_OPTIONS="-no-such-option").stdout
        self.assertIn("- fir with rank-6: ", table)
        sweep = json.loads((self.folder / "weft-bench-results/sweep.json").read_text())
        self.assertIsNone(sweep["workloads"]["fir"]["best"])
        self.assertIsNone(sweep["mean_regret"]["after_racing"])

    def test_an_unknown_workload_is_refused(self):
        self.assertIn("sgemm is no workload", self.call(BENCH, "sgemm", status=2).stderr)
