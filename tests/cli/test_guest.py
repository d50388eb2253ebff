"""Weft as a guest in someone else's process."""

import contextlib
import os
import signal
import time
import unittest
from pathlib import Path

from harness import HOST, LIBRARY, SANITIZERS, STORES_42, TIMEOUT, Case


def is_alive(pid):
    try:
        return Path("/proc", str(pid), "stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def send(pid, number):
    """On a busy machine the compiler may already have exited of idleness."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


class UnusualHosts(Case):
    def test_a_forked_child_builds_with_its_own_compiler(self):
        self.host("run:1", "fork", "run:2", "run:3", WEFT_CACHE_SIZE=0)

    def test_sigchld_ignored(self):
        self.host("ignore-children", "run:1", "run:2")

    def test_no_path_and_a_changed_folder(self):
        self.write("weft.icd", os.path.relpath(LIBRARY, self.folder) + "\n")
        self.host("open", "leave-folder", "run:1", PATH="", OCL_ICD_VENDORS=self.folder)

    def test_standard_streams_closed(self):
        self.host("close-standard", "run:1", "check-standard")

    def test_descriptors_closed_and_reused(self):
        self.host("run:1", "reopen", "run:2", "check-reopened")

    def test_builds_on_many_threads(self):
        self.host("threads:12")

    def test_a_library_runs_kernels_in_its_constructor_and_destructor(self):
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0"  # The library keeps its events and queues.
        for variables in {}, {}, {"WEFT_SPECIALIZE": "never", "WEFT_CACHE_SIZE": 0}:
            printed = self.host(f"plugin:{HOST.with_name('libcli-plugin.so')}", **variables).stdout
            self.assertEqual(printed, "1151\n1151\n")

    def test_printed_text_outlives_a_fault_and_a_timeout(self):
        printing = 'for (int i = 0; i < 3000; ++i) printf("line %d\\n", i);'
        endings = ("*(volatile global uint *)8 = 1;", -signal.SIGSEGV), ("for (;;) *out = 1;", 124)
        for ending, status in endings:
            body = f"if (get_global_id(0) == 0) {{ {printing} {ending} }}"
            self.write("k.cl", f"kernel void k(volatile global uint *out) {{ {body} }}")
            unhandled = dict.fromkeys(["ASAN_OPTIONS", "TSAN_OPTIONS"], "handle_segv=0")
            printed = self.host("file:k.cl", status=status, WEFT_KERNEL_TIMEOUT=2, **unhandled).stdout
            self.assertEqual(printed.splitlines(), [f"line {number}" for number in range(3000)])


class CompilerProcess(Case):
    def wait_for(self, condition):
        deadline = time.monotonic() + TIMEOUT
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return result

    def test_it_exits_when_idle_and_starts_again(self):
        self.host("run:1", "reap", "run:2")

    def test_it_is_replaced_when_killed(self):
        with self.paused_host("run:1", "pause", "run:2") as host:
            for child in host.children():
                send(child, signal.SIGKILL)
            self.wait_for(lambda: not host.children())

    def test_it_ends_with_the_host(self):
        with self.paused_host("run:1", "pause") as host:
            compilers = host.children()
            for compiler in compilers:
                send(compiler, signal.SIGSTOP)
        self.wait_for(lambda: not any(map(is_alive, compilers)))

    @unittest.skipIf("address" in SANITIZERS, "its shadow leaves the compiler without a limit on memory")
    def test_running_out_of_memory_becomes_a_build_log(self):
        self.write("k.cl", "constant char big[1 << 28] = {1, [(1 << 28) - 1] = 2};\n" + STORES_42)
        self.assertIn("WEFT_BUILD_MEMORY", self.host("file:k.cl", status=1, WEFT_BUILD_MEMORY="64M").stderr)

    def test_a_crash_becomes_a_build_log(self):
        self.write("k.cl", "#pragma clang __debug crash\n" + STORES_42)
        self.assertIn("the compiler crashed", self.host("file:k.cl", status=1).stderr)

    def test_a_runaway_becomes_a_build_log(self):
        self.write("k.cl", "#pragma clang __debug overflow_stack\n" + STORES_42)
        self.assertRegex(self.host("file:k.cl", status=1, WEFT_BUILD_TIMEOUT=1).stderr, "out of stack|more than 1 s")
