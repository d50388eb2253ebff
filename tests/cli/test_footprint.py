"""What Weft brings into a plain C host, and what memory checkers say about it."""

import os

from harness import HOST, LIBRARY, Case


class Footprint(Case):
    def test_only_cl_symbols_are_exported(self):
        symbols = self.call("nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY).stdout.split()
        self.assertIn("clGetExtensionFunctionAddress", symbols)
        self.assertEqual([name for name in symbols if not name.startswith("cl")], [])

    def test_a_c_host_gets_neither_llvm_nor_a_cxx_runtime(self):
        with self.paused_host("run:1", "pause") as host:
            self.assertIn("libweft.so", host.maps())
            self.assertNotRegex(host.maps(), r"LLVM|libclang|libstdc\+\+|libc\+\+|libgcc_s|libsleef|libxml|libX11")

    def test_mappings_and_descriptors_stay_flat(self):
        for variables in {}, {"WEFT_CACHE_SIZE": 0}:
            with self.paused_host("runs:3", "pause", "runs:20", "pause", **variables) as host:
                descriptors = len(os.listdir(host.proc / "fd"))
                host.advance()
                # One more is the socket of a compiler that had exited of idleness at the first look.
                self.assertLessEqual(len(os.listdir(host.proc / "fd")), descriptors + 1)
                kernels = {line.split()[4] for line in host.maps().splitlines() if "kernel" in line}
                self.assertLessEqual(len(kernels), 1)


class Checkers(Case):
    STEPS = "launches:100", "run:1", "run:1", "threads:4"

    def test_valgrind_reports_nothing(self):
        self.assertEqual(self.call("valgrind", "--quiet", "--leak-check=full", HOST, *self.STEPS).stderr, "")

    def test_valgrind_reports_nothing_on_shared_memory(self):
        self.call("valgrind", "--error-exitcode=1", HOST.with_name("api-tests"), "--gtest_filter=*.Usm*")

    def test_a_forked_child_does_not_leak_the_parents_threads(self):
        self.call(f"{HOST}-address", "run:1", "fork", "run:2")

    def test_a_kernel_timeout_keeps_its_status_under_thread_sanitizer(self):
        self.write("k.cl", "kernel void k(volatile global uint *out) { for (;;) *out = 1; }")
        result = self.call(f"{HOST}-thread", "file:k.cl", status=124, WEFT_KERNEL_TIMEOUT=1)
        self.assertNotIn("Sanitizer", result.stderr)

    def test_sanitizers_report_nothing(self):
        for sanitizer in "address", "thread":
            self.assertEqual(self.call(f"{HOST}-{sanitizer}", *self.STEPS).stderr, "")
