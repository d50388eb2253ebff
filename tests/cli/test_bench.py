"""weft-bench. Its workloads check their own results, so this also runs each of them on Weft."""

import json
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

    def test_an_unknown_workload_is_refused(self):
        self.assertIn("sgemm is no workload", self.call(BENCH, "sgemm", status=2).stderr)
