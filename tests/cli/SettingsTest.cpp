#include "weft/settings/Table.h"

#include <gtest/gtest.h>

namespace weft {
namespace {

Settings parse(const char *Entry, size_t ExpectedProblems) {
  const char *Environment[] = {"OTHER=1", Entry, nullptr};
  std::vector<SettingProblem> Problems;
  Settings Parsed = parseSettings(Environment, Problems);
  EXPECT_EQ(Problems.size(), ExpectedProblems) << Entry;
  return Parsed;
}

TEST(Settings, ReadsEachKindOfValue) {
  EXPECT_EQ(parse("WEFT_THREADS=12", 0).Threads, 12U);
  EXPECT_EQ(parse("WEFT_CPU=avx2", 0).Cpu, abi::InstructionSet::Avx2);
  EXPECT_TRUE(parse("WEFT_LOG=on", 0).Log);
  EXPECT_EQ(parse("WEFT_CACHE_SIZE=3g", 0).CacheBytes, 3ULL << 30U);
  EXPECT_EQ(parse("WEFT_CACHE_SIZE=100", 0).CacheBytes, 100U);
  EXPECT_EQ(parse("WEFT_CACHE_DIR=a=b c", 0).CacheDirectory, "a=b c");
  EXPECT_EQ(parse("WEFT_DISABLE=narrow,unroll", 0).DisabledRules, "narrow,unroll");
}

TEST(Settings, AnEmptyValueIsUnset) { EXPECT_EQ(parse("WEFT_THREADS=", 0).Threads, 0U); }

TEST(Settings, ABadValueIsReportedAndLeavesTheDefault) {
  for (const char *Entry : {"WEFT_THREADS=0", "WEFT_THREADS=-1", "WEFT_THREADS=2x", "WEFT_THREADS=4294967297"})
    EXPECT_EQ(parse(Entry, 1).Threads, 0U);
  for (const char *Entry : {"WEFT_CACHE_SIZE=G", "WEFT_CACHE_SIZE=1T", "WEFT_CACHE_SIZE=17179869184G"})
    EXPECT_EQ(parse(Entry, 1).CacheBytes, Settings().CacheBytes);
  for (const char *Entry : {"WEFT_DISABLE=narrow,", "WEFT_DISABLE=nonsense"})
    EXPECT_EQ(parse(Entry, 1).DisabledRules, "");
}

} // namespace
} // namespace weft
