"""Which CPUs Weft takes, and what it does on one that is too old."""

import os

from harness import HOST, WEFT, Case

OPENMP = {"LD_PRELOAD": "libgomp.so.1", "OMP_PROC_BIND": "true"}


class Cpus(Case):
    def test_openmp_binding_of_the_main_thread_takes_no_unit_away(self):
        self.assertEqual(self.host("units", "run:1", **OPENMP).stdout, self.host("units").stdout)

    def test_taskset_holds_under_openmp_binding(self):
        cpu = str(max(os.sched_getaffinity(0)))
        preload = [f"{name}={value}" for name, value in OPENMP.items()]
        self.assertEqual(self.call("taskset", "-c", cpu, "env", *preload, HOST, "units").stdout, "1\n")


class OldProcessor(Case):
    QEMU = "qemu-x86_64", "-cpu", "qemu64"

    def test_there_is_no_device(self):
        errors = self.call(*self.QEMU, HOST, "open", status=1, WEFT_LOG=1).stderr
        self.assertRegex(errors, "CL_DEVICE_NOT_FOUND.*SSE4.2")

    def test_info_says_why(self):
        self.assertRegex(self.call(*self.QEMU, WEFT, "info", status=1).stderr, "no device.*lacks.*SSE4.2")
