"""The cache, as processes see it."""

import os

from harness import STORES_42, Case


class Hits(Case):
    def test_a_hit_starts_no_process(self):
        self.assertTrue(self.compiles("run:1"))
        self.assertFalse(self.compiles("run:1"))

    def test_options_and_code_settings_are_part_of_the_key(self):
        self.host("run:1")
        self.assertTrue(self.compiles("options:-DX", "run:1"))
        self.assertTrue(self.compiles("run:1", WEFT_VECTOR_WIDTH=1))
        self.assertFalse(self.compiles("run:1"))

    def test_a_changed_or_shadowed_header_is_a_miss(self):
        self.write("k.cl", "#include <value.h>\n" + STORES_42.replace("42", "VALUE"))
        steps = "options:-I first -I second", "file:k.cl"
        self.write("first/other.h", "")
        self.write("second/value.h", "#define VALUE 41\n")
        self.assertIn("result", self.host(*steps, status=1).stderr)
        self.write("second/value.h", "#define VALUE 42\n")
        self.host(*steps)
        self.assertFalse(self.compiles(*steps))
        self.write("first/value.h", "#error shadowed\n")
        self.assertIn("shadowed", self.host(*steps, status=1).stderr)

    def test_a_hit_repeats_the_warnings(self):
        self.write("k.cl", "#warning still here\n" + STORES_42)
        for _ in range(2):
            self.assertIn("still here", self.weft("build", "k.cl").stderr)

    def test_a_copy_of_the_cache_serves_elsewhere(self):
        self.host("run:1")
        self.call("cp", "-a", self.cache, "restored")
        self.assertFalse(self.compiles("leave-folder", "run:1", WEFT_CACHE_DIR=self.folder / "restored"))

    def test_code_does_not_depend_on_what_was_compiled_before(self):
        self.host("run:1", "run:2", "run:3")
        self.host("run:3", WEFT_CACHE_DIR="alone")
        for entry in (self.folder / "alone").iterdir():
            self.assertEqual(entry.read_bytes(), (self.cache / entry.name).read_bytes())

    def test_processes_share_it(self):
        for process in [self.start_host("run:1", "run:2") for _ in range(6)]:
            self.finish(process)
        self.assertEqual(len(self.entries()), 4)


class KernelKeys(Case):
    """The host runs only `k`, so a new kernel object means that the key of `k` has changed."""

    PROGRAM = """
        typedef struct { char tag; int value; } pair;
        constant uint table[] = {40, 2, 7}, unrelated[] = {1, 2};
        uint shared(uint i) { return table[i] + table[1]; }
        kernel void before(global uint *out) { printf("one"); out[0] = shared(1) + unrelated[out[1]]; }
        kernel void k(global uint *out) {
          pair p = {1, 2};
          const uint i = get_global_id(0);
          if (i > 5000)
            printf("two %d", p.value);
          switch (i) { case 6000: out[1] = ((volatile global uint *)out)[2]; }
          for (int j = 7000; j < i; ++j)
            out[j] = ((uint4)(i, j, 1, 2)).xy.y * 0.5f;
          out[i] = shared(0);
        }
        """

    def recompiles(self, source, options=""):
        before = set(self.cache.glob("*.kernel.so"))
        self.write("k.cl", source)
        self.host(f"options:-cl-std=CL2.0 {options}", "file:k.cl")
        return bool(set(self.cache.glob("*.kernel.so")) - before)

    def edited(self, old, new):
        self.assertEqual(self.PROGRAM.count(old), 1, old)
        return self.PROGRAM.replace(old, new)

    def test_what_a_kernel_does_not_reach_is_not_part_of_its_key(self):
        self.assertTrue(self.recompiles(self.PROGRAM))
        added = 'kernel void added(global float *f) { local int l[2]; printf("%f", sin(*f) + l[0]); }'
        for source in (
            self.edited("shared(1)", "shared(2) * 3"),
            self.edited("unrelated[] = {1, 2}", "unrelated[] = {1, 2, 3}"),
            self.edited('printf("one");', ""),
            added + self.PROGRAM,
        ):
            self.assertFalse(self.recompiles(source), source)

    def test_all_that_it_reaches_is(self):
        self.assertTrue(self.recompiles(self.PROGRAM))
        for old, new in (
            ("table[i] + table[1]", "table[i] | table[1]"),
            ("{40, 2, 7}", "{40, 2, 8}"),
            ('"two', '"too'),
            ("int value", "short value"),
            ("i > 5000", "i >= 5000"),
            ("case 6000", "case 6001"),
            ("volatile ", ""),
            (".xy.y", ".xz.y"),
            ("0.5f", "0.25f"),
            ("for (", "__attribute__((opencl_unroll_hint(2))) for ("),
            ("uint shared(", "__attribute__((noinline)) uint shared("),
        ):
            self.assertTrue(self.recompiles(self.edited(old, new)), new)
        self.assertTrue(self.recompiles(self.PROGRAM, "-cl-denorms-are-zero"))

    def test_a_variable_that_moves_changes_the_key(self):
        first = "global uint first[%d]; kernel void other(void) { first[0] = 1; }"
        rest = "global uint answer = 42; kernel void k(global uint *out) { out[get_global_id(0)] = answer; }"
        for length in (1, 2):
            self.assertTrue(self.recompiles(first % length + rest))

    def test_debug_information_ties_a_kernel_to_its_whole_program(self):
        self.assertTrue(self.recompiles(self.PROGRAM, "-g"))
        self.assertTrue(self.recompiles(self.edited("shared(1)", "shared(2)"), "-g"))

    def test_a_table_that_holds_its_own_address_does_too(self):
        source = """typedef struct node { constant struct node *next; uint value; } node;
            constant node ring = {&ring, 42};
            kernel void k(global uint *out) { out[get_global_id(0)] = ring.next->value; }"""
        self.assertTrue(self.recompiles(source))
        self.assertTrue(self.recompiles(source + "kernel void other(void) {}"))

    def test_a_binary_shares_its_kernels_with_its_source(self):
        self.assertTrue(self.recompiles(self.PROGRAM))
        self.weft("build", "k.cl", "-o", "k.bin", "-cl-std=CL2.0")
        self.assertFalse(self.compiles("binary:k.bin"))


class Faults(Case):
    def test_damaged_entries_are_replaced(self):
        self.host("run:1")
        for damage in (lambda data: data[: len(data) // 2], lambda data: b"", lambda data: data[:99] + data[:98:-1]):
            for entry in self.entries():
                entry.write_bytes(damage(entry.read_bytes()))
            self.assertTrue(self.compiles("run:1"))
        self.assertFalse(self.compiles("run:1"))

    def test_works_without_a_cache(self):
        self.write("file", "")
        for variables in {"WEFT_CACHE_SIZE": 0}, {"XDG_CACHE_HOME": None, "HOME": None}, {"WEFT_CACHE_DIR": "file/x"}:
            self.assertEqual(self.host("run:1", "run:2", "threads:4", **variables).stderr, "")
        self.assertFalse(self.cache.exists())

    def test_a_folder_that_others_can_write_is_not_used(self):
        self.host("run:1")
        before = self.entries()
        os.chmod(self.cache, 0o777)
        self.assertTrue(self.compiles("run:1"))
        self.host("run:2")
        self.assertEqual(self.entries(), before)
        self.assertIn("only you can write", self.weft("cache").stdout)

    def test_a_limit_on_file_size_gives_an_error_and_no_signal(self):
        self.host("limit-files", "run:1", status=1)
        self.host("run:1")


class Commands(Case):
    def test_show_and_clear(self):
        self.host("run:1", "run:2")
        self.assertRegex(self.weft("cache").stdout, r"Programs +2\nKernels +2\nRaces +0\n")
        kept = self.write("cache/weft/notes.txt", "not an entry")
        self.weft("cache", "clear")
        self.assertEqual(self.entries(), [kept])
