// The formats that Weft stores, and the cache's eviction.
#include "weft/abi/Fields.h"
#include "weft/build/Cache.h"
#include "weft/build/ProgramBinary.h"
#include "weft/build/RaceRecord.h"

#include <gtest/gtest.h>

#include <filesystem>

namespace weft::build {
namespace {

namespace fs = std::filesystem;

struct Older {
  uint32_t Count = 0;
};
WEFT_FIELDS(Older, Count)

struct Newer {
  uint32_t Count = 0;
  std::string Added = "default";
};
WEFT_FIELDS(Newer, Count, Added)

TEST(Encoding, AFieldAddedLaterKeepsItsDefault) {
  const std::optional<Newer> Read = abi::decode<Newer>(abi::encode(Older{300}));
  ASSERT_TRUE(Read);
  EXPECT_EQ(Read->Count, 300U);
  EXPECT_EQ(Read->Added, "default");
  EXPECT_FALSE(abi::decode<Older>(abi::encode(Newer{})));
}

TEST(Encoding, RefusesWhatDoesNotFit) {
  EXPECT_EQ(abi::decode<uint64_t>(abi::encode(UINT64_MAX)), UINT64_MAX);
  EXPECT_FALSE(abi::decode<uint32_t>(abi::encode(uint64_t{1} << 32U)));
  EXPECT_FALSE(abi::decode<bool>(abi::encode(2U)));
  EXPECT_FALSE(abi::decode<std::string>(abi::encode(UINT64_MAX)));
  EXPECT_FALSE(abi::decode<std::vector<uint32_t>>(abi::encode(UINT64_MAX)));
}

abi::PortableModule sampleModule() {
  const abi::KernelDescription Kernel{.Name = "k", .Arguments = {{.Offset = 4, .Size = 4}}, .ArgumentBytes = 8};
  return {abi::ModuleKind::Executable, std::string("bit\0code", 8), {.Kernels = {Kernel}}};
}

TEST(ProgramBinary, RoundTrips) {
  std::string Reason;
  const std::optional<abi::PortableModule> Read = decodeProgramBinary(encodeProgramBinary(sampleModule()), Reason);
  ASSERT_TRUE(Read) << Reason;
  EXPECT_EQ(abi::encode(*Read), abi::encode(sampleModule()));
}

TEST(ProgramBinary, AnyFlippedBitOrCutIsRefused) {
  const std::string Good = encodeProgramBinary(sampleModule());
  std::string Reason;
  for (size_t Bit = 0; Bit < 8 * Good.size(); ++Bit) {
    std::string Flipped = Good;
    Flipped[Bit / 8] = static_cast<char>(Flipped[Bit / 8] ^ 1 << Bit % 8);
    EXPECT_FALSE(decodeProgramBinary(Flipped, Reason)) << Bit;
    EXPECT_FALSE(decodeProgramBinary(Good.substr(0, Bit / 8), Reason)) << Bit;
  }
}

TEST(ProgramBinary, AnArgumentOutsideItsBlockIsRefused) {
  abi::PortableModule Module = sampleModule();
  Module.Description.Kernels[0].Arguments[0].Offset = UINT32_MAX;
  std::string Reason;
  EXPECT_FALSE(decodeProgramBinary(encodeProgramBinary(Module), Reason));
  EXPECT_NE(Reason.find("inconsistent"), std::string::npos);
}

class CacheTest : public testing::Test {
protected:
  static constexpr uint64_t Limit = 256 << 10;

  static CacheKey key(uint64_t Number) { return {EntryKind::Program, {Number * 0x9e3779b97f4a7c15, Number}}; }
  void TearDown() override { fs::remove_all(Folder); }

  const fs::path Folder = fs::path(testing::TempDir()) / ("weft-cache-" + std::to_string(getpid()));
  const Cache Store{Folder, Limit};
};

TEST_F(CacheTest, StaysUnderItsLimitAndKeepsWhatWasUsedLast) {
  const std::string Contents(10000, 'x');
  const std::string Favourite = Store.store(key(0), Contents);
  for (uint64_t Number = 1; Number < 100; ++Number) {
    const auto Now = fs::file_time_type::clock::now();
    fs::last_write_time(Favourite, Now - std::chrono::hours(1000));
    ASSERT_TRUE(Store.find(key(0)));
    fs::last_write_time(Store.store(key(Number), Contents), Now - std::chrono::hours(200 - Number));
    ASSERT_LE(Store.usage().Bytes, Limit);
  }
  EXPECT_FALSE(Store.find(key(1)));
  EXPECT_EQ(Store.find(key(99)).value().Contents, Contents);
}

TEST_F(CacheTest, AnEntryUnderAnothersNameIsAMiss) {
  fs::rename(Store.store(key(1), "one"), Store.store(key(2), "two"));
  EXPECT_FALSE(Store.find(key(2)));
}

TEST_F(CacheTest, RacesAreCountedAndCleared) {
  Store.store(key(1), "program");
  Store.store({EntryKind::Race, key(1).Name}, "race");
  EXPECT_EQ(Store.usage().Races, 1U);
  EXPECT_EQ(Store.find(key(1)).value().Contents, "program");
  Store.clear();
  EXPECT_TRUE(fs::is_empty(Folder));
}

TEST(RaceRecord, OnlyAConsistentOneIsRead) {
  const RaceRecord Good{{{.IsTried = true, .Pace = 900}, {}, {{.Width = 8, .Loops{abi::LoopMode::Along}}, true, 1, 70}},
                        2};
  const std::string Bytes = encodeRaceRecord(Good);
  EXPECT_EQ(decodeRaceRecord(Bytes), Good);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(decodeRaceRecord(Bytes.substr(0, Size))) << Size;

  std::vector<RaceRecord> Bad(5, Good);
  Bad[0].Winner = 3;
  Bad[1] = {{{}}};
  Bad[2].Entrants.resize(MaxEntrants + 1);
  Bad[3].Entrants[2].Wanted.Width = 7;
  Bad[4].Entrants[2].Wanted.Loops = {static_cast<abi::LoopMode>(9)};
  for (const RaceRecord &Each : Bad)
    EXPECT_FALSE(decodeRaceRecord(encodeRaceRecord(Each))) << &Each - Bad.data();
}

TEST_F(CacheTest, AnEntryThatOthersCanWriteIsAMiss) {
  fs::permissions(Store.store(key(1), "one"), fs::perms::all);
  EXPECT_FALSE(Store.find(key(1)));
}

} // namespace
} // namespace weft::build
