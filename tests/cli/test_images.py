"""The shape of the code that samples images. tests/api checks its results."""

import re

from harness import Case

RGBA_UNORM_INT8 = 0x10B5_10D2

SAMPLES = """
constant sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | FILTER;
kernel void k(read_only image2d_t image, global float4 *out, float turn) {
  const int x = get_global_id(0), y = get_global_id(1);
  out[y * get_global_size(0) + x] = read_imagef(image, sampler, COORDINATE);
}
"""
LINEAR = ["-DFILTER=CLK_FILTER_LINEAR", "-DCOORDINATE=(float2)(x+turn*y,y-turn*x)"]
NEAREST = ["-DFILTER=CLK_FILTER_NEAREST", "-DCOORDINATE=(int2)(x-1,y)"]


class Sampling(Case):
    def build(self, *words):
        return self.weft("build", self.write("k.cl", SAMPLES), "--fix", f"image={RGBA_UNORM_INT8}", *words).stdout

    def test_a_fixed_format_leaves_no_branch_and_a_load_for_each_row(self):
        code = self.build(*LINEAR, "--emit", "lowered")
        self.assertNotRegex(code, r"br i1|switch ")
        self.assertEqual(re.findall(r"load (\w+), .*, align 1\b", code), ["i64", "i64"])

    def test_filtering_is_vector_code(self):
        report = self.build(*LINEAR, "--explain", "--cpu", "avx2")
        self.assertRegex(report, r"width (8|16|32)")
        self.assertNotIn("lane by lane", report)

    def test_a_clamped_row_is_dense_away_from_the_edge(self):
        self.assertIn("dense where a test allows", self.build(*NEAREST, "--explain", "--cpu", "avx2", "--hot"))
