// Options, headers, language versions and linking.
#include "Compile.h"

#include <filesystem>
#include <fstream>
#include <unistd.h>

using namespace testing;

namespace weft::test {
namespace {

constexpr char StoreValue[] = "kernel void k(global int *out) { *out = VALUE; }";

abi::PortableModule objectOf(std::string Source, std::string Options = "") {
  abi::CompileRequest Request = requestFor(std::move(Source), std::move(Options));
  Request.Link = false;
  return built(Request).Module;
}

abi::PortableModule linked(std::vector<abi::PortableModule> Inputs, std::string Options = "") {
  abi::BuildResult Result = compiler::link({std::move(Inputs), std::move(Options)});
  EXPECT_EQ(Result.Status, abi::BuildStatus::Success) << Result.Log;
  return Result.Module;
}

TEST(Options, DefineMacrosInEverySpelling) {
  for (const char *Options : {"-DVALUE=97", "-D VALUE=97", " \t-D\r\nVALUE=\"90 + 7\" ", "-DVALUE='a'",
                              R"(-DVALUE=\"a\"[0])", "-DVALUE=1 -UVALUE -D \"VALUE=(unsigned int)97\""})
    EXPECT_THAT(lowered(StoreValue, Options), HasSubstr("store i32 97")) << Options;
}

TEST(Options, BadOnesAreNamed) {
  for (const char *Option : {"-bogus", "-cl-std=CL9.9", "-I", "-create-library", "-Xclang", "stray"}) {
    const abi::BuildResult Result = compiler::compile(requestFor("", Option));
    EXPECT_EQ(Result.Status, abi::BuildStatus::InvalidOptions) << Option;
    EXPECT_THAT(Result.Log, HasSubstr(Option));
  }
  EXPECT_EQ(compiler::compile(requestFor("", "-I \"open")).Status, abi::BuildStatus::InvalidOptions);
  for (const char *Option : {"-DX", "-enable-link-options"})
    EXPECT_EQ(compiler::link({{}, Option}).Status, abi::BuildStatus::InvalidOptions) << Option;
}

TEST(Options, ControlWarnings) {
  const std::string Source = "kernel void k(global int *out) { global float *pun = out; *pun = 1; }";
  EXPECT_THAT(built(Source).Log, HasSubstr("program.cl:1:48: warning: incompatible pointer types"));
  EXPECT_EQ(built(Source, "-w").Log, "");
  EXPECT_THAT(logOfFailure(Source, "-Werror"), HasSubstr("error: incompatible pointer types"));
}

TEST(Diagnostics, ListEveryError) {
  EXPECT_THAT(logOfFailure("kernel void k() { first; second; }"), AllOf(HasSubstr("'first'"), HasSubstr("'second'")));
}

TEST(Diagnostics, NameTheVersionThatWouldHelp) {
  const std::string Later = "kernel void k(global int *out) { int *generic_pointer = out; *generic_pointer = 1; }";
  EXPECT_THAT(logOfFailure(Later), HasSubstr("has no errors with the option -cl-std=CL3.0"));
  EXPECT_THAT(logOfFailure(Later + "void f() { typo; }"), HasSubstr("has fewer errors with the option -cl-std="));
  EXPECT_THAT(logOfFailure("#if __OPENCL_C_VERSION__ != 200\n#error\n#endif"), HasSubstr("-cl-std=CL2.0"));
  EXPECT_THAT(logOfFailure("kernel void k() { typo; }"), Not(HasSubstr("-cl-std")));
}

TEST(Language, VersionFollowsTheOption) {
  EXPECT_THAT(lowered(StoreValue, "-DVALUE=__OPENCL_C_VERSION__"), HasSubstr("store i32 120"));
  for (const std::string Version : {"1.1", "1.2", "2.0", "3.0"})
    EXPECT_THAT(lowered(StoreValue, "-Werror -DVALUE=__OPENCL_C_VERSION__ -cl-std=CL" + Version),
                HasSubstr(std::string("store i32 ") + Version[0] + Version[2] + "0"));
}

TEST(Language, PipesAndEnqueueAreErrorsOnADeviceWithoutThem) {
  EXPECT_THAT(logOfFailure("kernel void k(read_only pipe int p) { int x; read_pipe(p, &x); }", "-cl-std=CL2.0"),
              HasSubstr("pipe"));
  EXPECT_THAT(logOfFailure("kernel void k(global int *out) {"
                           "  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *out = 1; }); }",
                           "-cl-std=CL2.0"),
              HasSubstr("enqueue"));
}

TEST(Language, SubGroupsMayBeEnabledThoughNotListed) {
  for (const std::string Version : {"1.2", "2.0", "3.0"})
    EXPECT_THAT(lowered("#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
                        "#pragma OPENCL EXTENSION cl_khr_subgroup_shuffle : enable\n"
                        "#ifdef cl_khr_subgroups\n#error\n#endif\n"
                        "kernel void k(global int *out) {"
                        "  *out = sub_group_shuffle(sub_group_reduce_add(*out), get_sub_group_local_id()); }",
                        "-Werror -cl-std=CL" + Version),
                HasSubstr("weft.lane.shuffle"));
}

TEST(Language, FeaturesFollowTheDevice) {
  abi::CompileRequest Request =
      requestFor("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                 "#if defined(cl_khr_fp64) || defined(__IMAGE_SUPPORT__)\n#error macro\n#endif\n"
                 "kernel void k(global double *out) {}");
  Request.Features.clear();
  EXPECT_THAT(logOfFailure(compiler::compile(Request)),
              AllOf(HasSubstr("unsupported OpenCL extension 'cl_khr_fp64'"), HasSubstr("error: use of type 'double'"),
                    Not(HasSubstr("error: macro"))));
}

TEST(Language, HasBuiltinsThatClangLacks) {
  EXPECT_EQ(built("kernel void k(global int *out) { *out = intel_sub_group_shuffle(*out, 1); }", "-Werror").Log, "");
}

TEST(Language, InlineFunctionsHaveBodies) {
  EXPECT_THAT(lowered("inline int one() { return 1; }\n"
                      "__attribute__((noinline)) inline int two() { return 2; }\n"
                      "extern inline int four() { return 4; }\n"
                      "inline kernel void k(global int *out) { *out = one() + two() + four(); }"),
              HasSubstr("store i32 7"));
}

TEST(Source, MayHaveMarksCarriageReturnsAndAFinalZero) {
  const std::string Joined = "\xEF\xBB\xBF#define VALUE \\\r\n 5\r\n\xEF\xBB\xBF" + std::string(StoreValue) + '\0';
  EXPECT_THAT(lowered(Joined, "-Werror"), HasSubstr("store i32 5"));
}

TEST(Source, ThatReadsTheClockIsNotCached) {
  EXPECT_TRUE(built(StoreValue, "-DVALUE=__LINE__").Cacheable);
  EXPECT_FALSE(built(StoreValue, "-DVALUE=__TIME__[0]").Cacheable);
}

TEST(Headers, GivenOnesComeFirstAndIncludeEachOther) {
  abi::CompileRequest Request = requestFor("#include <sub/outer.h>\n" + std::string(StoreValue), "-I /usr/include");
  Request.Headers = {{"sub/outer.h", "#include \"../stdio.h\""},
                     {"./stdio.h", "#define VALUE 3"},
                     {"stdio.h", "#error the first of a name counts"}};
  const abi::BuildResult Result = built(Request);
  EXPECT_THAT(lowered(Result.Module), HasSubstr("store i32 3"));
  EXPECT_THAT(Result.Dependencies, IsEmpty());
}

TEST(Headers, EveryPathTriedIsADependency) {
  const std::string Folder = TempDir() + "weft headers " + std::to_string(getpid());
  std::filesystem::create_directory(Folder);
  std::ofstream(Folder + "/value.h") << "#define VALUE 8\n";
  const abi::BuildResult Result =
      built("#include \"value.h\"\n" + std::string(StoreValue), "-I '" + Folder + "/missing' -I\"" + Folder + "\"");
  std::filesystem::remove_all(Folder);
  EXPECT_THAT(Result.Dependencies,
              UnorderedElementsAre(FieldsAre("./value.h", false, ""), FieldsAre(Folder + "/missing/value.h", false, ""),
                                   FieldsAre(Folder + "/value.h", true, "#define VALUE 8\n")));
}

TEST(Link, JoinsObjectsAndLibraries) {
  const abi::PortableModule Library =
      linked({objectOf("inline int own() { return 1; } int get() { return own(); }"),
              objectOf("constant int Table[] = {10, 20}; kernel void other(global int *out, int x) { *out = x; }")},
             "-create-library -enable-link-options");
  EXPECT_EQ(Library.Kind, abi::ModuleKind::Library);
  const abi::PortableModule Main = objectOf(
      "int get(); extern constant int Table[2]; kernel void other(global int *, int);"
      "inline int own() { return 300; } kernel void k(global int *out) { other(out, get() + own() + Table[1]); }");
  const abi::PortableModule Program = linked({Main, Library}, "-cl-fast-relaxed-math");
  EXPECT_THAT(Program.Description.Kernels, SizeIs(2));
  EXPECT_THAT(lowered(Program), HasSubstr("store i32 321"));
}

TEST(Link, MixesObjectsWithAndWithoutLines) {
  const std::string Helper = "void fill(global int *p) { for (int i = 0; i < *p; ++i) p[i] = i; }";
  const std::string Kernel = "void fill(global int *); kernel void k(global int *out) { fill(out); }";
  EXPECT_THAT(lowered(linked({objectOf(Kernel, "-g"), objectOf(Helper)})), HasSubstr("DILocation"));
  EXPECT_THAT(lowered(linked({objectOf(Kernel), objectOf(Helper, "-g")})), Not(HasSubstr("DILocation")));
}

TEST(Link, NamesWhatIsWrong) {
  const abi::PortableModule Helper = objectOf("int helper(int x) { return x; }");
  const abi::PortableModule Caller =
      objectOf("float helper(float); kernel void k(global float *x) { *x = helper(*x); }");
  EXPECT_THAT(logOfFailure(compiler::link({{Helper, Helper}})), AllOf(HasSubstr("helper"), HasSubstr("multiply")));
  EXPECT_THAT(logOfFailure(compiler::link({{Caller}})), HasSubstr("'helper', which is not defined"));
  EXPECT_THAT(logOfFailure(compiler::link({{Caller, Helper}})), HasSubstr("'helper' with other types"));
  EXPECT_THAT(logOfFailure("extern constant int Missing; " + std::string(StoreValue), "-DVALUE=Missing"),
              HasSubstr("'Missing' is not defined"));
}

TEST(Link, RefusesWhatIsMissingOnlyWhereItIsLive) {
  const std::string Trace = "void trace(void); void log_at(int level) { if (level > 1) trace(); }";
  EXPECT_THAT(lowered(Trace + "kernel void k(global int *x) { log_at(1); *x = 7; }"), HasSubstr("store i32 7"));
  for (const std::string Live : {"kernel void k() { log_at(2); }", "kernel void k(int level) { log_at(level); }",
                                 "kernel void a() { log_at(0); } kernel void b() { a(); log_at(get_global_id(0)); }",
                                 "kernel void a(int n) { log_at(n); } kernel void b() { a(0); }"})
    EXPECT_THAT(logOfFailure(Trace + Live), HasSubstr("'log_at' calls the function 'trace', which is not defined"));
}

TEST(Link, IgnoresFunctionsThatNoKernelCalls) {
  EXPECT_THAT(built("int missing(); int unused() { return missing() + unused(); } kernel void k() {}")
                  .Module.Description.Kernels,
              SizeIs(1));
}

} // namespace
} // namespace weft::test
