#include "Rig.h"

#include <clocale>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace weft::test {
namespace {

class Printf : public ApiTest {
protected:
  /// What a kernel with that body has printed by the time that it completes. It leaves ints in `results`.
  std::string run(const std::string &Body, size_t Items = 1, size_t ResultCount = 1) {
    cl_kernel Kernel = kernel(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global int *results) {" + Body + "}", "-w");
    cl_mem Out = upload(std::vector<int>(ResultCount, 7));
    setArguments(Kernel, Out);
    testing::internal::CaptureStdout();
    const cl_int Code = launch(Kernel, {Items});
    Results = download<int>(Out);
    EXPECT_EQ(Code, CL_SUCCESS);
    return testing::internal::GetCapturedStdout();
  }

  std::vector<int> Results;
};

TEST_F(Printf, ConvertsScalars) {
  EXPECT_EQ(run(R"(
    results[0] = printf("%d|%+5i|%-5u|%05o|%#x|%.4X|%.0d|% d\n", -1, 2, 3, 8, 255, 171, 0, 4);
    printf("%hhd|%hu|%ld|%lx|%zu|%d\n", 200, -1, LONG_MIN, ULONG_MAX, (size_t)1 << 40, get_global_size(0));
    printf("%f|%.2e|%G|%a|%08.3f|%#.0f|%F|%f\n", 1.5f, 12345.0, 1e-10f, 0.75, -3.14159f, 2.0f, INFINITY, 0.1h);
    printf("%c|%3c|%s|%-4.2s|%%|%s\n", 'a', 'b', "%d", "xyz", "");
    printf("plain\n", 1);)"),
            "-1|   +2|3    |00010|0xff|00AB|| 4\n"
            "-56|65535|-9223372036854775808|ffffffffffffffff|1099511627776|1\n"
            "1.500000|1.23e+04|1E-10|0x1.8p-1|-003.142|2.|INF|0.099976\n"
            "a|  b|%d|xy  |%|\n"
            "plain\n");
  EXPECT_EQ(Results[0], 0);
}

TEST_F(Printf, ConvertsVectors) {
  EXPECT_EQ(run(R"(
    printf("%v3hhd|%#v2hx|%3v2hld|%v2lu|", (char3)(-1, 2, -128), (ushort2)(1, 65535), (int2)(-5, 6), (ulong2)(0, -1));
    printf("%.1v2hf|%.2v3hlf|%v2lg|%v16hhu", (half2)(0.5h, -2), (float3)(1, 2, 3), (double2)(1e100, 0), (uchar16)9);)"),
            "-1,2,-128|0x1,0xffff| -5,  6|0,18446744073709551615|"
            "0.5,-2.0|1.00,2.00,3.00|1e+100,0|9,9,9,9,9,9,9,9,9,9,9,9,9,9,9,9");
}

TEST_F(Printf, IgnoresTheHostsDecimalComma) {
  // A machine may have no such locale, so this makes one. localedef complains of the categories that it lacks.
  std::string Folder = testing::TempDir() + "weft-locale-XXXXXX";
  ASSERT_TRUE(mkdtemp(Folder.data()));
  std::ofstream(Folder + "/source")
      << "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n";
  setenv("LOCPATH", Folder.c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor)
  EXPECT_NE(std::system(R"(localedef --force --quiet -i "$LOCPATH/source" "$LOCPATH/comma" 2>/dev/null)"), -1);
  std::setlocale(LC_NUMERIC, "comma");
  unsetenv("LOCPATH");
  std::filesystem::remove_all(Folder);

  EXPECT_EQ(run(R"(printf("%.1f|%v2hlg", 1234.5, (float2)(0.5f, 1.5f));)"), "1234.5|0.5,1.5");
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  std::setlocale(LC_NUMERIC, "C");
}

TEST_F(Printf, AFaultyCallFailsButShowsWhatItCan) {
  const std::pair<std::string, std::string> Calls[] = {{R"("a%")", "a%"},
                                                       {R"("a%", 1)", "a%"},
                                                       {R"("a%d b")", "a%d b"},
                                                       {R"("a%n", results)", "a%n"},
                                                       {R"("a%s", 1)", "a1"},
                                                       {R"("a%d b%d", 1.5f, 2)", "a1.5 b2"},
                                                       {R"("a%3.2f", -1)", "a -1"},
                                                       {R"("a%*d", 1, 1)", "a%*d"},
                                                       {R"("a%v4hld", (int2)1)", "a1,1"},
                                                       {R"("a%d", (int2)1)", "a1,1"},
                                                       {R"("a%v0d", 1)", "a1"},
                                                       {R"("a%1$d", 1)", "a%1$d"},
                                                       {R"("a%m", 1)", "a%m"},
                                                       {R"("a%99999999999d", 1)", "a%99999999999d"},
                                                       {R"("a%.2000000000f", 1.0)", "a%.2000000000f"},
                                                       {R"("a%#.2000000000g", 1.0)", "a%#.2000000000g"}};
  std::string Body, Expected;
  for (const auto &[Call, Text] : Calls) {
    Body += "*results++ = printf(" + Call + ");";
    Expected += Text;
  }
  EXPECT_EQ(run(Body + R"(printf("%.2000000000g|%.2000000000s", 0.5, "end");)", 1, std::size(Calls)),
            Expected + "0.5|end");
  EXPECT_EQ(Results, std::vector<int>(std::size(Calls), -1));
}

TEST_F(Printf, MoreThanTheBufferSizeArrivesInWholeLines) {
  constexpr size_t LineBytes = 5001;
  const size_t Items = info<size_t>(clGetDeviceInfo, Device, CL_DEVICE_PRINTF_BUFFER_SIZE) / LineBytes + 100;
  std::istringstream Lines(run(R"(results[get_global_id(0)] = printf("%5000zu\n", get_global_id(0));)", Items, Items));
  std::vector<int> Counts(Items);
  for (std::string Line; std::getline(Lines, Line);) {
    ASSERT_EQ(Line.size() + 1, LineBytes);
    ++Counts.at(std::stoul(Line));
  }
  EXPECT_EQ(Counts, std::vector<int>(Items, 1));
  EXPECT_EQ(Results, std::vector<int>(Items, 0));
}

} // namespace
} // namespace weft::test
