"""Generated kernels, on a vendor that takes the liberties of the specification and then gets one value wrong.

KERNELS in the environment sets their number, and SEED the first."""

import json
import os
import random
import statistics
import struct
import sys

from capturing import CaptureCase
from harness import BUILD

ITEMS, OUTPUTS, BATCH = 64, 3, 20
FIRST, KERNELS = int(os.environ.get("SEED", 0)), int(os.environ.get("KERNELS", BATCH))

# Only the vendor sees this. It gives the values from one index up to another the bits that it is told.
PLANT = (
    "/**/",
    f"for (int k = {OUTPUTS} * i; k < {OUTPUTS} * (i + 1); ++k) "
    "if (k >= fault[0] && k < fault[1]) out[k] = as_float(fault[2]);",
)
HUGE = 0x7E000000

FORMS = """
    ({0} + {1}); ({0} - {1}); ({0} * {1}); ({0} * {1} + {2}); ({0} / (2 + fabs({1}))); sqrt(1 + {0} * {0}); sin({0});
    cos({0}); exp(clamp({0}, -3.0f, 3.0f)); log(1.5f + fabs({0})); tanh({0}); atan2({0}, 2 + fabs({1})); erf({0});
    pow(1 + fabs({0}), 0.7f); native_sin({0}); native_recip(2 + fabs({0})); fmin({0}, {1}); mad({0}, {1}, {2});
    fma({0}, {1}, {2}); mix({0}, {1}, 0.3f); ({0} < {1} ? {2} : {0}); dot((float2)({0}, {1}), (float2)({2}, 1));
    length((float3)({0}, {1}, 1)); (float)((double){0} * {1} / 3); x[(i + (int)fmin(fabs({0}) * 4, 9)) % 64]
""".split(";")

STATEMENTS = [
    "float {new} = {0};",
    "float {new} = {0};",
    "float {new} = {0}; for (int j = 0; j < 8; ++j) {new} += x[(i + j) % 64] * {1};",
    "float {new} = {0}; if ({1} > 1) {new} = {2};",
    "float {new} = fmin(fabs({0}), 50); while ({new} > 1) {new} *= 0.6f;",
    "barrier(CLK_LOCAL_MEM_FENCE); shared[l] = {0}; barrier(CLK_LOCAL_MEM_FENCE); float {new} = shared[l ^ 5];",
    "own[i % 4] = {0}; float {new} = own[(i + i / 4) % 4];",
    "float {new} = work_group_reduce_add({0}) / 32;",
]


def generate(seed):
    """The source, its options, and the line that stores each output."""
    draw = random.Random(seed)
    names = ["x[i]", "x[i ^ 1]", "x[63 - i]"]

    def expression(depth):
        if depth == 0:
            return draw.choice([*names, *names[-2:], f"{draw.uniform(0.1, 3):.4f}f"])
        return draw.choice(FORMS).strip().format(*(expression(draw.randrange(depth)) for _ in range(3)))

    lines = [
        "kernel void k(global const float *x, global const int *fault, global float *out) {",
        "int i = get_global_id(0), l = get_local_id(0); local float shared[32]; float own[4] = {1, 2, 3, 4};",
    ]
    stores = []
    for output in range(OUTPUTS):
        for _ in range(draw.randint(1, 3)):
            lines.append(draw.choice(STATEMENTS).format(*(expression(2) for _ in range(3)), new=f"v{len(lines)}"))
            names.append(f"v{len(lines) - 1}")
        lines.append(f"out[{OUTPUTS} * i + {output}] = {names[-1]};")
        stores.append(len(lines))
    return "\n".join([*lines, "/**/ }"]), draw.choice(["", "", "", "-cl-mad-enable", "-cl-fast-relaxed-math"]), stores


def bits_of(number):
    return struct.unpack("i", struct.pack("f", number))[0]


def rank_of(text):
    bits = bits_of(float(text))
    return bits if bits >= 0 else -(bits & 0x7FFFFFFF)


class Generated(CaptureCase):
    def judge(self, kernels, faults, variation, status):
        launches = [(source, options, fault) for (source, options, _), fault in zip(kernels, faults, strict=True)]
        self.write("launches.json", json.dumps(launches))
        text = f"""
            import json
            for text, options, fault in json.load(open("launches.json")):
                made = build(text, "-cl-std=CL3.0 " + options)
                arrays = floats({ITEMS}, -2, 2), array("i", fault), zeros({ITEMS * OUTPUTS})
                run(kernel(made, *map(buffer, arrays)), {ITEMS}, 32)
        """
        words = ("capture", "-o", "capture", "--overwrite", "--", *self.program(text))
        self.weft(*words, WEFT_VARY=variation, **self.on_mock(PLANT))
        return self.launches(status=status)

    def run_batch(self, first, radii, totals):
        draw = random.Random(first)
        kernels = [generate(seed) for seed in range(first, first + BATCH)]
        items = [f"{item}={draw.randint(1, 14)}" for item in ("math", "native", "divide", "sum")]
        variation = ",".join([*items, f"contract={draw.randrange(4)}"])

        for launch in self.judge(kernels, [[0, 0, 0]] * BATCH, variation, status=0):
            self.assertIn(launch["verdict"], ("agrees", "allowed"))
            totals["values"] += ITEMS * OUTPUTS
            for found in launch["differences"]:
                totals["differing"] += found["differing"]
                totals["beyond judging"] += found["beyond_judging"]
        self.call(BUILD / "tests/survey-bounds", "capture")

        # A gross fault makes the report tell a value's bound.
        faults = [[draw.randrange(ITEMS * OUTPUTS - 16), ITEMS * OUTPUTS, HUGE] for _ in kernels]
        moves = []
        for launch in self.judge(kernels, faults, variation, status=1):
            place = launch["differences"][0]["first_unexplained"]
            low, high, middle = map(rank_of, (place["bound"]["low"], place["bound"]["high"], place["reference"]))
            radii.append(max(high - middle, middle - low))
            reference = float(place["reference"])
            reach = max(float(place["bound"]["high"]) - reference, reference - float(place["bound"]["low"]))
            sign = draw.choice([-1, 1])
            moved = bits_of(reference + sign * 4 * reach) if radii[-1] else bits_of(reference) + 4
            moves.append([place["element"], place["element"] + 1, moved])

        for launch, move, (*_, stores) in zip(
            self.judge(kernels, moves, variation, status=1), moves, kernels, strict=True
        ):
            (found,) = launch["differences"]
            self.assertEqual((launch["verdict"], found["unexplained"]), ("unexplained", 1), launch)
            place = found["first_unexplained"]
            self.assertEqual((place["element"], place["stored_at"]["line"]), (move[0], stores[move[0] % OUTPUTS]))

    def test_legal_variations_pass_and_a_moved_value_is_traced(self):
        radii, totals = [], {"values": 0, "differing": 0, "beyond judging": 0}
        for first in range(FIRST, FIRST + KERNELS, BATCH):
            with self.subTest(first=first):
                self.run_batch(first, radii, totals)
        print(f"{len(radii)} kernels; median bound {statistics.median(radii)} ULP; {totals}", file=sys.stderr)
        self.assertLess(totals["beyond judging"], totals["values"] / 10)
