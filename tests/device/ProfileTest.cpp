#include "weft/device/Profile.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace weft::device {
namespace {

std::string problemOf(const std::string &Text) {
  std::string Problem;
  EXPECT_FALSE(parseProfile(Text, Problem).has_value()) << Text;
  return Problem;
}

Profile load(const std::string &Path) {
  std::string Problem;
  const std::optional<Profile> Loaded = loadProfile(Path, Problem);
  EXPECT_EQ(Problem, "");
  return Loaded.value();
}

TEST(ProfileTest, ReadsVersion1) {
  const Profile Sample = load(SAMPLES "/version-1.json");
  EXPECT_EQ(Sample.Kind, DeviceKind::Accelerator);
  EXPECT_EQ(Sample.MaxItemSizes[1], 128U);
  EXPECT_EQ(Sample.BaseAlignmentBytes, 512U);
  EXPECT_FALSE(Sample.OutOfOrderQueues);
  EXPECT_TRUE(Sample.has("cl_khr_fp64"));
  EXPECT_TRUE(Sample.has("cl_khr_icd"));
  EXPECT_FALSE(Sample.has("cl_khr_gl_sharing")) << "a profile cannot add a feature";
  EXPECT_FALSE(Sample.has("cl_khr_depth_images")) << "it needs images";
  EXPECT_FALSE(Sample.HasSeparateMemory || Sample.RunsInWarps);
}

TEST(ProfileTest, ReadsVersion2) {
  const Profile Sample = load(SAMPLES "/version-2.json");
  EXPECT_TRUE(Sample.HasSeparateMemory && Sample.RunsInWarps && Sample.TakesLargeConstantBuffers);
  EXPECT_EQ(Sample.KernelGroupSize, 128U);
  EXPECT_EQ(Sample.VendorQueries.at(0x4003), 32U);
  EXPECT_EQ(Sample.UnlistedFeatures,
            (std::vector<std::string>{"__opencl_c_work_group_collective_functions", "cl_khr_fp16"}));
  EXPECT_EQ(Sample.Compiler.Macros, (std::vector<abi::Macro>{{"__SAMPLE__", "7"}, {"__SPIR__", ""}}));
}

TEST(ProfileTest, AMacroStaysAName) {
  EXPECT_NE(problemOf(R"({"weft_profile": 2, "name": "x", "compiler": {"macros": {"A\n#error": 1}}})").find("macros"),
            std::string::npos);
}

TEST(ProfileTest, ShippedProfilesSurviveWritingAndAWindowsEditor) {
  int Count = 0;
  for (const auto &File : std::filesystem::directory_iterator(PROFILES)) {
    const std::string Written = writeProfile(load(File.path()));
    std::string Edited = "\xef\xbb\xbf", Problem;
    for (const char Each : Written)
      Edited += Each == '\n' ? "\r\n" : std::string(1, Each);
    EXPECT_EQ(writeProfile(parseProfile(Edited, Problem).value()), Written);
    ++Count;
  }
  EXPECT_GE(Count, 2);
}

TEST(ProfileTest, ABadFieldIsNamed) {
  for (const auto &[Field, Value] :
       std::vector<std::pair<std::string, std::string>>{{"max_work_group_size", "1000000"},
                                                        {"local_mem_size", "-1"},
                                                        {"local_mem_size", "\"48K\""},
                                                        {"sub_group_size", "24"},
                                                        {"max_work_item_sizes", "[1, 2]"},
                                                        {"max_work_item_sizes", "[1, 0, 1]"},
                                                        {"type", "\"fpga\""},
                                                        {"native_kernels", "0"},
                                                        {"features", "[3]"},
                                                        {"svm_capabilities", "2"},
                                                        {"name", "\"two\\nlines\""},
                                                        {"weft_profile", "3"},
                                                        {"vendor_queries", "7"},
                                                        {"local_memory", "1"}}) {
    std::string Text = R"({"weft_profile": 1, "name": "x", ")" + Field;
    const std::string Problem = problemOf(Text.append("\": ").append(Value).append("}"));
    EXPECT_NE(Problem.find('"' + Field + '"'), std::string::npos) << Problem;
  }
}

TEST(ProfileTest, OtherTextIsRefused) {
  EXPECT_NE(problemOf("{\"weft_profile\": 1,\n oops}").find("line 2"), std::string::npos);
  EXPECT_EQ(problemOf(std::string(60000, '[')), "it is nested too deeply");
  EXPECT_EQ(problemOf(std::string(70000, ' ')), "it is larger than 65536 bytes");
}

} // namespace
} // namespace weft::device
