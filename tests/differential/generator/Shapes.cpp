#include "generator/Shapes.h"

#include "Random.h"

#include <llvm/Support/FormatVariadic.h>

namespace weft::differential {
namespace {

using Text = std::string;

/// In a pattern, `{{` is an opening brace.
template <class... Parts> Text text(const char *Pattern, const Parts &...Each) {
  return llvm::formatv(false, Pattern, Each...);
}

class ShapeWriter {
public:
  explicit ShapeWriter(uint64_t Seed) : Dice(Seed) {}

  Case write() {
    Run.GuardsStart = Dice.chance(35);
    Element = Dice.pick({"float", "float", "float", "int", "uint", "double", "uchar", "short", "ulong"});
    Index = Dice.pick({"int", "int", "int", "uint", "long", "size_t"});
    (this->*Dice.pick({&ShapeWriter::stencil, &ShapeWriter::product, &ShapeWriter::view, &ShapeWriter::raggedLoop,
                       &ShapeWriter::sums, &ShapeWriter::walk, &ShapeWriter::pixels, &ShapeWriter::patches,
                       &ShapeWriter::subGroupRows, &ShapeWriter::levels, &ShapeWriter::search, &ShapeWriter::copy}))();
    const Text Source = text("typedef {0} T;\ntypedef {1} I;\n{2}kernel void run(global const T *a, global const T *b, "
                             "global T *out, {3}int w, int h, int n, int k) {{\n{4}}\n",
                             Element, Index, Functions, Parameters, Body);
    for (const char *Name : {"w", "h", "n", "k"})
      Run.Integers.insert({Name, Dice.between(1, 9)});
    return {Dice.chance(10) ? "-cl-std=CL2.0 -cl-denorms-are-zero" : "-cl-std=CL2.0", {Run}, Source};
  }

private:
  template <class... Parts> void line(const char *Pattern, const Parts &...Each) {
    Body += "  " + text(Pattern, Each...) + "\n";
  }

  bool isFloat() const { return Element == "float" || Element == "double"; }

  /// Signed overflow is no part of a test.
  Text multiplyAdd(const Text &Sum, const Text &Left, const Text &Right) const {
    return text(isFloat() ? "{0} + {1} * {2}" : "(T)((ulong)({0}) + (ulong)({1}) * (ulong)({2}))", Sum, Left, Right);
  }

  /// A size, in one of the ways in which kernels come by it.
  Text size(const char *Name, int Value) {
    Run.Integers[Name] = Value;
    return Dice.chance(70) ? Name : std::to_string(Value);
  }

  void launch(std::vector<int> Global, std::vector<int> Local = {}) {
    Run.Items.Dimensions = Global.size();
    Run.Items.HasLocal = !Local.empty();
    std::ranges::copy(Global, Run.Items.Global.begin());
    std::ranges::copy(Local, Run.Items.Local.begin());
    for (size_t Axis = 0; Axis < Global.size() && Local.empty(); ++Axis)
      Run.Items.Offset[Axis] = Dice.chance(10) ? Dice.between(1, 5) : 0;
  }

  /// Declares x and y below W and H, with a guard or with a range that fits.
  void plane(int Width, int Height) {
    const bool IsGuarded = Dice.chance(60), IsTurned = Dice.chance(15);
    const int Columns = Width + (IsGuarded ? Dice.below(20) : 0), Rows = Height + (IsGuarded ? Dice.below(5) : 0);
    launch(IsTurned ? std::vector{Rows, Columns} : std::vector{Columns, Rows});
    line("I x = get_global_id({0}), y = get_global_id({1});", int{IsTurned}, int{!IsTurned});
    if (IsGuarded || Run.Items.Offset != Range().Offset) {
      line("int W = {0};", size("w", Width));
      line("int H = {0};", size("h", Height));
      line("if (x >= W || y >= H) return;");
    } else {
      line("int W = get_global_size({0}), H = get_global_size({1});", int{IsTurned}, int{!IsTurned});
    }
  }

  Text nearEdge(const char *Id, const Text &Offset, const char *Extent) {
    return text(Dice.pick({"clamp((int){0} + {1}, 0, {2} - 1)", "clamp((int){0} + {1}, 0, {2} - 1)",
                           "max(min((int){0} + {1}, {2} - 1), 0)", "min((uint)({0} + {1}), (uint){2} - 1)",
                           "((int){0} + {1} < 0 ? 0 : (int){0} + {1} >= {2} ? {2} - 1 : {0} + {1})",
                           "clamp({2} - 1 - (int){0} + {1}, 0, {2} - 1)", "clamp(2 * (int){0} + {1}, 0, {2})",
                           "(({0} + {1} + {2}) % {2})"}),
                Id, Offset, Extent);
  }

  void stencil() {
    plane(Dice.between(64, 110), Dice.between(3, 26));
    line("T sum = 0;");
    if (Dice.chance(50)) {
      const int Reach = Dice.between(1, 2);
      line("for (int dy = -{0}; dy <= {0}; dy++)", size("n", Reach));
      line("  for (int dx = -{0}; dx <= {0}; dx++)", Reach);
      const Text Row = nearEdge("y", "dy", "H"), Column = nearEdge("x", "dx", "W");
      line("    sum = {0};", multiplyAdd("sum", text("a[{0} * W + {1}]", Row, Column), "b[dy * 5 + dx + 12]"));
    }
    for (int Taps = Dice.between(1, 4); Taps > 0; --Taps) {
      const int Dx = Dice.between(-3, 3), Dy = Dice.between(-2, 2);
      const Text Test = text(Dice.pick({"(int)x + {0} >= 0 && x + {0} < W && (int)y + {1} >= 0 && y + {1} < H",
                                        "(uint)(x + {0}) < W && (uint)(y + {1}) < H", "x > 2 && y > 1 && x != W - 1",
                                        "x > k + 2 && y >= 2 && x <= W - k", "x > 3 && y > 2 && x + y < W"}),
                             Dx, Dy);
      line("if ({0}) sum = {1};", Test, multiplyAdd("sum", text("a[(y + {0}) * W + x + {1}]", Dy, Dx), "3"));
    }
    line("out[y * W + x] = {0};", Dice.chance(20) ? multiplyAdd("out[y * W + x]", "sum", "2") : "sum");
  }

  void product() {
    const int Width = Dice.between(64, 100), Height = Dice.pick({4, 9, 16, 21, 37, 70, 140}),
              Depth = Dice.between(5, 44);
    if (Dice.chance(25)) {
      launch({Width * Height + Dice.below(40)});
      line("int W = {0}, H = {1};", size("w", Width), Height);
      line("I id = get_global_id(0), y = id / W, x = id % W;");
      line(Dice.chance(50) ? "if (id >= W * H) return;" : "if (y >= H) return;");
    } else {
      plane(Width, Height);
    }
    line("int K = {0};", Dice.chance(10) ? "b[0] > 0 ? 9 : 11" : size("n", Depth));
    line("T sum = {0}, other = 1;", Dice.pick({"0", "b[x]", "a[y]"}));
    const bool IsNested = Dice.chance(20);
    if (IsNested)
      line("for (int j = 0; j < 3; j++)");
    line("for (int i = {0}; i < {1}; i++) {{", IsNested ? "j" : "0", Dice.chance(10) ? "min(K, (int)x)" : "K");
    const Text Left = Dice.pick({"a[y * K + i]", "a[i * H + y]", "(a[y * K + i] / 2)", "a[y + i]"});
    const Text Right =
        Dice.pick({"b[i * W + x]", "b[x * K + i]", "(b[x * K + i] / 4)", "b[x + i]", "b[(x * i) & 255]"});
    line("  sum = {0};", multiplyAdd("sum", Left, Right));
    if (Dice.chance(20))
      line("  if ({0}) other = {1};", Dice.pick({"i & 1", "b[i] > 0", "b[x + i] > 0"}),
           multiplyAdd("other", Right, "a[i]"));
    if (Dice.chance(10))
      line("  out[y * W + x] = sum;");
    line("}");
    line("out[y * W + x] = {0};", multiplyAdd("sum", "other", Dice.chance(30) ? "out[y * W + x]" : "2"));
  }

  /// The shape and the strides lie in a buffer.
  void view() {
    launch({Dice.between(300, 3000)});
    Parameters = text("{0} const {1} *shape, ", Dice.pick({"global", "constant"}),
                      Dice.pick({"uint", "ulong", "uchar", "ushort"}));
    line("I id = get_global_id(0), rest = id, at = 0;");
    if (Dice.chance(60))
      line("if (id >= {0}) return;", size("w", Dice.between(200, 3000)));
    line("for (int axis = {0}; axis >= 0; axis--) {{", size("n", Dice.between(0, 3)));
    line("  I length = {0};",
         Dice.pick({"shape[axis] % 40 + 3", "8 << shape[axis] % 3", "shape[axis + 60] % 90 + 8", "k + 15"}));
    line("  at += rest % length * (I)(shape[axis + 4] % {0});", Dice.pick({2, 3, 50}));
    line("  rest /= length;");
    line("}");
    line("out[id] = {0};", multiplyAdd("a[at]", Dice.pick({"b[id]", "b[id & 31]", "b[id >> 5]", "b[id & ~15]"}), "3"));
  }

  void raggedLoop() {
    if (Dice.chance(30)) {
      plane(Dice.between(20, 90), Dice.between(2, 9));
    } else {
      launch({Dice.between(30, 900)});
      line("I x = get_global_id(0), y = 0, W = 0;");
    }
    Parameters = "global const uint *seeds, ";
    const bool HasArray = Dice.chance(30);
    line("uint state = seeds[y * W + x] | 1; T sum = a[x]; bool odd = state & 2; uchar small = state; int round = 0;");
    line("global const T *cursor = b + x;");
    if (HasArray)
      line("T kept[4] = {{0, 1, 2, 3};");
    if (Dice.chance(40))
      line("if (state & {0})", Dice.pick({4, 12, 0x70}));
    line("{0} ({1}) {{", Dice.chance(85) ? "while" : "if",
         Dice.pick({"state % 13 != 0 && round < 50", "round < state % 29", "round < small % 32"}));
    for (int Steps = Dice.pick({1, 1, 8}); Steps > 0; --Steps)
      line("  state ^= state << 13; state ^= state >> 17; state ^= state << 5; odd ^= state & 1;");
    line("  round++;");
    line("  sum = {0};", multiplyAdd("sum", Dice.pick({"b[state & 63]", "b[round]", "*cursor++", "b[k]"}), "(T)odd"));
    if (HasArray)
      line("  kept[state & 3] = sum;");
    if (Dice.chance(25))
      line("  for (int i = 0; i < {0}; i++) small += i;", Dice.pick({"k", "(state & 3)"}));
    if (Dice.chance(30))
      line("  if (state % 31 == 0) {0}", Dice.pick({"return;", "{ out[y * W + x] = sum; return; }", "goto done;"}));
    line("}");
    line("small++;");
    line("done: out[y * W + x] = {0};", multiplyAdd(HasArray ? "kept[round & 3]" : "sum", "(T)round", "(T)small"));
  }

  void sums() {
    const Text Word = Dice.pick({"int", "uint", "long", "ulong"});
    launch({Dice.between(100, 2500)});
    Parameters = text("global {0} *bins, global const uint *keys, global float *own, ", Word);
    line("I x = get_global_id(0);");
    const Text Family = Word.ends_with("long") ? "atom_" : "atomic_";
    const Text Operation = Family + Dice.pick({"add", "add", "sub", "min", "max", "and", "or", "xor"});
    for (int Count = Dice.between(1, 3); Count > 0; --Count)
      line("if ({0}) {1}(&bins[{2}], ({3})keys[x + {4}] << {5});", Dice.pick({"1", "1", "keys[x] & 4"}), Operation,
           Dice.pick({"keys[x] & 63", "x % 7", "k", "x / 8"}), Word, Count, Word.ends_with("long") ? 20 : 0);
    if (Dice.chance(15))
      line("{0}(&bins[400], 5);", Family + Dice.pick({"add", "max"}));
    if (Dice.chance(50))
      return;
    // No two work-items share a float, so there is one right result.
    if (Dice.chance(40)) {
      line("union {{ uint u; float f; } was, now; volatile global float *at = own + x;");
      line("do {{ was.f = *at; now.f = was.f + {0}; }",
           Dice.pick({"(float)a[x]", "(float)a[x]", "was.f", "own[x + 4096]"}));
      return line("while (atomic_cmpxchg((volatile global uint *)at, was.u, now.u) != was.u);");
    }
    Functions =
        text("void add(volatile global float *at, float amount) {{\n  uint seen = as_uint(*at), old;\n  do {{\n    old "
             "= seen;\n"
             "    seen = atomic_cmpxchg((volatile global uint *)at, old, as_uint({0}));\n  } while (seen != old);\n}\n",
             Dice.pick({"as_float(old) + amount", "amount + as_float(old)", "as_float(old) - amount",
                        "amount - as_float(old)", "as_float(old) * amount"}));
    for (int Count = Dice.between(1, 3); Count > 0; --Count)
      line("add(&own[x], (float)a[x + {0}]);", Count);
  }

  void walk() {
    launch({Dice.between(20, 150)});
    line("int N = {0};", size("n", Dice.pick({5, 16, 17, 24, 31, 40, 67})));
    line("I x = get_global_id(0), base = x * {0};", Dice.pick({"N", "N", "(N + 3)", "128"}));
    line("T sum = out[base] = a[base];");
    line("for (I i = base + 1; i < base + N; i++) {{");
    line("  sum = {0};", multiplyAdd(Dice.pick({"sum", "out[i - 1]", "out[i]"}),
                                     Dice.pick({"a[i]", "a[i + 1]", "a[2 * i]"}), "b[i - base]"));
    if (Dice.chance(60))
      line("  out[i] = sum;");
    line("}");
    if (Dice.chance(40))
      line("for (long i = base + N - 2; i >= (long)base; i--) out[i] = {0};",
           multiplyAdd("out[i]", "out[i + 1]", "b[i]"));
    else
      line("out[base] = sum;");
  }

  void pixels() {
    Element = Dice.pick({"uchar", "uchar", "uchar", "char", "ushort", "short"});
    plane(Dice.between(64, 100), Dice.between(2, 12));
    const int Channels = Dice.between(1, 4);
    line("int s0 = 0, s1 = 1, s2 = 0, s3 = 0;");
    line("for (int i = 0; i < {0}; i++) {{", size("n", Dice.pick({1, 3, 5, 40, 130, 300})));
    line("  I at = {0} * (y * W + {1});", Channels, Dice.pick({"x + i", "x + i", "min((int)x + i, W - 1)"}));
    const char *Term = Dice.pick({"{0}", "{0} * 3", "{0} * (i & 7)", "abs({0} - b[i])",
                                  Element.ends_with("char") ? "{0} * b[i]" : "{0}", "({0} * (b[at] & 127) >> 7)",
                                  "max({0}, b[i])", "({0} + 5) / 3", "({0} > 9 ? {0} : -3)", "({0} & 15) - 8",
                                  "min({0} * 2, 300)", "min((int){0}, (int)b[at]) - (b[i] & 3)",
                                  "clamp((int){0}, -5, b[at] & 127)", "(({0} & 255) << 3 ^ 77)"});
    const char *Fold =
        Dice.pick({"s{0} + ({1})", "s{0} + ({1})", "s{0} + ({1})", "max(s{0} & 255, (int)({1}))", "s{0} ^ ({1})"});
    for (int Channel = 0; Channel < Channels; ++Channel)
      line("  s{0} = {1};", Channel,
           text(Fold, Channel, text(Term, text("a[at + {0}]", Dice.chance(5) ? 0 : Channel))));
    line("}");
    const char *Result = Dice.pick(
        {"s{0}", "(s{0} + 128) >> 8", "s{0} >> 9", "clamp(s{0} >> 2, 0, 255)", "(uint)s{0} / 9", "s{0} ^ s0"});
    for (int Channel = 0; Channel < Channels; ++Channel)
      line("out[{0} * (y * W + x) + {1}] = {2};", Channels, Channel, text(Result, Channel));
  }

  Text pattern() {
    const int Period = Dice.pick({2, 4, 4, 8, 16});
    return text(Dice.pick({"t % {0}", "t / {0}", "t % {0} + t / {0} * 40", "(t ^ {0})", "(t | {0})", "(t + 2) / {0}",
                           "(((ulong)t << 32 | t % {0}) >> 31)", "t", "t / {0} * 3 + (t & 1)"}),
                Period);
  }

  /// Flat local ids, and neighbouring elements for each.
  void patches() {
    const int Group = Dice.pick({16, 32, 32, 64, 40}), Patch = Dice.pick({1, 2, 3, 4, 4, 8});
    launch({Group * Dice.between(1, 4)}, {Group});
    line("I t = get_local_id(0), g = get_group_id(0);");
    line("T s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;");
    const bool IsUniform = Dice.chance(65);
    line("for (I i = {0}; i < {1}; i += {2}) {{", IsUniform ? "0" : "t / 4", size("n", Dice.between(1, 50)),
         Dice.pick({1, 8}));
    line("  I at = ({0}) * {1} + i * 64;", pattern(), Patch + (Dice.chance(15) ? 1 : 0));
    line("  T factor = b[{0}];", Dice.chance(50) ? "i" : "i + " + pattern());
    const Text Factor = Dice.pick({"factor", "factor", "b[at + {0}]", "a[at]", "b[{0}]"});
    for (int Each = 0; Each < Patch; ++Each)
      line("  s{0} = {1};", Each,
           multiplyAdd(text("s{0}", Dice.chance(8) ? 0 : Each), text("a[at + {0}]", Each), text(Factor.c_str(), Each)));
    if (IsUniform && Dice.chance(30))
      line("  barrier(CLK_LOCAL_MEM_FENCE);");
    line("}");
    line("I to = g * 2048 + ({0}) * {1};", Dice.pick({"t", "t", "(t ^ 3)", "t % 4 + t / 4 * 8", "t / 2 + t % 2 * 64"}),
         Patch);
    const Text Test = Dice.pick({"1", "1", "t % 3"});
    line("if ({0}) {{", Test);
    for (int Each = 0; Each < Patch; ++Each)
      line("  out[to + {0}] = s{0};", Each);
    line("}");
  }

  /// A sub-group that spans rows of its group.
  void subGroupRows() {
    const int Row = Dice.pick({2, 4, 8, 8, 6}), Rows = Dice.pick({8, 8, 4, 3});
    launch({Row * Dice.between(1, 3), Rows * 2, 2}, {Row, Rows, Dice.between(1, 2)});
    Parameters = "global uint *lanes, ";
    line("I x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), u = get_local_id(0), v = "
         "get_local_id(1);");
    line("I to = (z * 32 + y) * 32 + x;");
    line("lanes[to] = get_sub_group_local_id();");
    const Text Left = Dice.pick({"a[u]", "a[v]", "a[v * 8 + u + k]", "a[x + y * 64]", "a[(v & 1) + u / 2]"});
    line("out[to] = {0};", multiplyAdd("b[z]", Left, Dice.pick({"b[y]", "b[2 * u]", "b[v / 2]"})));
  }

  /// A tile is shared out, and then worked on in a tree or a network.
  void levels() {
    const int Group = Dice.pick({4, 8, 16, 32, 64});
    launch({Group * Dice.between(1, 3)}, {Group});
    line("local T tile[{0}];", 4 * Group);
    line("I t = get_local_id(0), g = get_group_id(0), L = {0};",
         Dice.pick({Text("get_local_size(0)"), size("w", Group)}));
    line("for (I i = t; i < 2 * L + {0}; i += L) tile[i] = a[g * 200 + i];", Dice.below(Group));
    const Text Test = Dice.pick({"p > q", "(p > q) == ((low & size) == 0)", "b[t] > 0", "t % 3", "t < step"});
    line("for (I size = {0}; size <= 2 * L; size *= 2)", Dice.pick({"2", "2 * L"}));
    line("  for (I step = size / 2; step > 0; step >>= 1) {{");
    line("    barrier(CLK_LOCAL_MEM_FENCE);");
    const auto [Guard, Low] = Dice.pick({std::pair("1", "(t & ~(step - 1)) << 1 | (t & (step - 1))"),
                                         {"1", "2 * t - (t & (step - 1))"},
                                         {"t < step", "t"},
                                         {"t < L / step", "step * (2 * t + 1) - 1"}});
    line("    if ({0}) {{", Guard);
    line("      I low = {0}; T p = tile[low], q = tile[low + step];", Low);
    line("      if ({0}) {{ tile[low] = q; {1} }", Test, Dice.chance(70) ? "tile[low + step] = p;" : "");
    line("    }");
    line("  }");
    line("barrier(CLK_LOCAL_MEM_FENCE);");
    line("out[g * 200 + t] = tile[t]; out[g * 200 + L + t] = tile[L + t];");
  }

  /// Each work-item looks through the same records, and reads the rest of one only if its start suits.
  void search() {
    launch({Dice.between(20, 400)});
    Parameters = text("global const {0}4 *records, ", Element);
    line("I x = get_global_id(0); T key = a[x], found = 0;");
    line("for (int i = 0; i < {0}; i++) {{", size("n", Dice.between(1, 60)));
    line("  {0}4 record = records[i];", Element);
    line("  if ({0}) continue;", Dice.pick({"key < record.x", "key < record.x || b[x] > record.z", "x % 50 != i"}));
    line("  if ({0}) {{ found = {1}; {2} }",
         Dice.pick({"key < record.y", "key > record.w && b[x] < record.y", "record.y > 0"}),
         Dice.pick({"i", "record.w"}), Dice.pick({"break;", "out[x] = found; return;", ""}));
    line("}");
    line("out[x] = found;");
  }

  /// Views that start anywhere in a cache line.
  void copy() {
    plane(Dice.between(1, 300), Dice.between(1, 3));
    const int Count = Dice.pick({1, 1, 2, 4});
    line("I to = {0} * (y * W + x) + {1};", Count, size("k", Dice.below(20)));
    for (int Each = 0; Each < Count; ++Each)
      line("out[to + {0}] = {1};", Each, multiplyAdd(text("a[x + {0}]", Each), "b[y * W + x]", "3"));
  }

  Random Dice;
  Launch Run;
  Text Element, Index, Functions, Parameters, Body;
};

} // namespace

Case generateShape(uint64_t Seed) { return ShapeWriter(Seed).write(); }

} // namespace weft::differential
