"""Captures on disk: stored once, cut short, damaged, and from earlier releases."""

import shutil
import signal

from capturing import COUNT, HERE, CaptureCase

THREE_LAUNCHES = "for _ in range(3): run(kernel(count, memory), 64)\n"
WEIGHTED_SUMS = """
    count, draw = %d, random.Random(1).random
    arrays = [array("f", (draw() for _ in range(count))) for _ in range(2)]
    source = "#ifdef cl_khr_fp64\\nkernel void k(global float *a, global float *b) {"
    source += "int i = get_global_id(0); a[i] = 0.99f * a[i] + b[i]; }\\n#endif"
    made = kernel(source, *map(buffer, arrays))
    for _ in range(%d):
        run(made, count)
"""


class Storage(CaptureCase):
    def files(self):
        return sorted(path for path in (self.folder / "capture").rglob("*") if path.is_file())

    def test_contents_are_stored_once_and_compressed(self):
        text = """
            big = buffer(floats(1 << 20))
            first = build("kernel void k(global float *in, global float *out) { *out += *in; }")
            for _ in range(8):
                run(kernel(first, big, memory), 1)
        """
        self.capture(text, start=COUNT)
        # The log, the program, four pieces of input, and nine states of the output.
        self.assertEqual(len(self.files()), 15)
        self.assertLess(sum(path.stat().st_size for path in self.files()), 1 << 18)
        self.assert_agree(8)

    def test_weighted_sums_take_little_room(self):
        self.capture(WEIGHTED_SUMS % (1 << 16, 100))
        self.assertLess(sum(path.stat().st_size for path in self.files()), 100 * (4 << 16) / 4)
        self.assert_agree(100)
        self.assertEqual(self.launches("--launch", "99")[0]["verdict"], "agrees")

    def test_crash_leaves_every_whole_launch(self):
        self.capture(THREE_LAUNCHES + "os.kill(os.getpid(), 9)", start=COUNT, status=-signal.SIGKILL)
        self.assert_agree(3)
        self.assertIn("cut short: its command was killed", self.weft("compare", "capture").stdout)

    def test_log_that_ends_anywhere_opens_up_to_there(self):
        self.capture(THREE_LAUNCHES, start=COUNT)
        log = self.folder / "capture/launches"
        whole = log.read_bytes()
        for lost, launches in (1, 3), (28, 3), (29, 2), (100, 2):
            log.write_bytes(whole[:-lost])
            self.assert_agree(launches)
            self.assertTrue(self.report("capture")["captures"][0]["cut_short"])

    def test_damage_is_an_error(self):
        self.capture(THREE_LAUNCHES, start=COUNT)
        for path in self.files():
            whole = path.read_bytes()
            places = range(0, len(whole), 23) if path.name == "launches" else [len(whole) - 2]
            damaged = [whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :] for at in places]
            for contents in *damaged, whole[:5], b"":
                path.write_bytes(contents)
                self.assertIn("is damaged", self.weft("compare", "capture", status=2).stderr)
            path.unlink()
            self.assertIn(path.name, self.weft("compare", "capture", status=2).stderr)
            path.write_bytes(whole)
        self.assert_agree(3)

    def test_later_format_is_named(self):
        self.write("capture/launches", "\x7fWEFTCAP\r\n\x03")
        self.assertIn("has format 3", self.weft("compare", "capture", status=2).stderr)

    def test_format_1_still_opens(self):
        """Never record the sample again."""
        shutil.copytree(HERE / "samples/format-1", self.folder / "capture")
        launches = self.launches(status=1)
        verdicts = [launch["verdict"] for launch in launches]
        self.assertEqual(verdicts, ["agrees", "agrees", "unexplained", "not-recorded"])
        expected = {"place": "n[0]", "element": 0, "vendor": "4", "reference": "3"}
        self.assertEqual(launches[2]["differences"][0]["first"], expected)

    def test_format_2_still_opens(self):
        """Never record the sample again."""
        shutil.copytree(HERE / "samples/format-2", self.folder / "capture")
        self.assert_agree(3)
