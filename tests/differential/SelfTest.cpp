// The tester is only worth its verdicts if the reference is right and each of its alarms goes off.
#include "Shrinker.h"
#include "Subject.h"
#include "generator/Generator.h"
#include "reference/Reference.h"

#include <gmock/gmock.h>

#include <cstring>

namespace weft::differential {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Outcome = Verdict::Outcome;

Case caseOf(const std::string &Body, const std::string &Range = "global=6 local=4") {
  return parseCase("// options: -cl-std=CL2.0\n// launch: " + Range + "\nkernel void run(global int *out) {\n" +
                   "int i = get_global_id(0), lid = get_local_id(0);\n" + Body + "\n}\n");
}

std::vector<Expectation> expectationsOf(const Case &C) { return runReference(C, abi::InstructionSet::Sse42); }

std::vector<int> resultsOf(const std::string &Body) {
  std::vector<int> Results(6);
  std::memcpy(Results.data(), expectationsOf(caseOf(Body))[0][0].After.data(), Results.size() * sizeof(int));
  return Results;
}

std::string faultOf(const std::string &Body) {
  try {
    expectationsOf(caseOf(Body));
    return "none";
  } catch (const UndefinedCase &Error) {
    return Error.what();
  }
}

TEST(Reference, ExchangesThroughABarrierInAShortGroup) {
  EXPECT_THAT(resultsOf("local int t[4]; t[lid] = i; barrier(CLK_LOCAL_MEM_FENCE);"
                        "out[i] = t[get_local_size(0) - 1 - lid];"),
              ElementsAre(3, 2, 1, 0, 5, 4));
}

TEST(Reference, ScansEachGroup) {
  EXPECT_THAT(resultsOf("out[i] = work_group_scan_exclusive_add(i);"), ElementsAre(0, 0, 1, 3, 0, 4));
}

TEST(Reference, LanesMeetAgainInEachIteration) {
  EXPECT_THAT(resultsOf("int s = 0;"
                        "for (int k = 0; k < 2; ++k) {"
                        "  s += sub_group_non_uniform_reduce_add(1);"
                        "  if (lid < 3) s += sub_group_non_uniform_reduce_add(10);"
                        "}"
                        "out[i] = s;"),
              ElementsAre(68, 68, 68, 8, 44, 44));
}

TEST(Reference, LanesMeetAgainAfterContinue) {
  EXPECT_THAT(resultsOf("int s = 0, k = 0;"
                        "while (k++ < 2) { s += sub_group_non_uniform_reduce_add(1); if (lid) continue; ++s; }"
                        "out[i] = s;"),
              ElementsAre(10, 8, 8, 8, 6, 4));
}

TEST(Reference, RefusesWhatIsUndefined) {
  EXPECT_THAT(faultOf("out[i] = out[i + 1];"), HasSubstr("a race in out"));
  EXPECT_THAT(faultOf("out[i] = 1; barrier(CLK_LOCAL_MEM_FENCE); out[i + 8] = out[i ^ 1];"), HasSubstr("a race"));
  EXPECT_THAT(faultOf("out[i + 1] = atomic_inc(out);"), HasSubstr("depends on the order"));
  EXPECT_THAT(faultOf("out[i - 1] = 0;"), HasSubstr("out of bounds"));
  EXPECT_THAT(faultOf("int p[2] = {1, 2}; out[i] = p[lid];"), HasSubstr("out of bounds"));
  EXPECT_THAT(faultOf("local int t[4]; out[i] = t[lid];"), HasSubstr("undefined local memory"));
  EXPECT_THAT(faultOf("out[i] = i + INT_MAX;"), HasSubstr("overflow"));
  EXPECT_THAT(faultOf("if (lid) barrier(0); else barrier(0);"), HasSubstr("only some work-items"));
  EXPECT_THAT(faultOf("while (i >= 0) {}"), HasSubstr("does not end"));
}

TEST(Subject, SeesWrongBytesAndStrayAccessesAndRecovers) {
  Subject Weft("", /*TimeoutSeconds=*/120);
  const Case Right = caseOf("out[i] = i;");
  const std::vector<Expectation> Expected = expectationsOf(Right);
  EXPECT_THAT(Weft.run(caseOf("out[i] = i + (i == 5);"), Expected).Detail, HasSubstr("out differs at byte 20"));
  EXPECT_THAT(Weft.run(caseOf("out[i] = i; out[-1] = 0;"), Expected).Detail, HasSubstr("canary"));
  EXPECT_EQ(Weft.run(caseOf("out[i] = out[32];"), Expected).Kind, Outcome::Crashed);
  EXPECT_EQ(Weft.run(caseOf("error"), Expected).Kind, Outcome::Refused);
  EXPECT_EQ(Weft.run(Right, Expected).Kind, Outcome::Agrees);
}

TEST(Subject, TellsNansAndZerosApart) {
  Subject Weft("", /*TimeoutSeconds=*/120);
  const auto Storing = [](const std::string &Value) {
    return parseCase("// launch: global=1\nkernel void run(global float *out) { *out = " + Value + "; }\n");
  };
  EXPECT_EQ(Weft.run(Storing("nan(1u)"), expectationsOf(Storing("nan(1u)"))).Kind, Outcome::Agrees);
  EXPECT_EQ(Weft.run(Storing("nan(2u)"), expectationsOf(Storing("nan(1u)"))).Kind, Outcome::Differs);
  EXPECT_EQ(Weft.run(Storing("-0.0f"), expectationsOf(Storing("0.0f"))).Kind, Outcome::Differs);
}

TEST(Shrinker, KeepsOnlyWhatTheFailureNeeds) {
  const Case Large = caseOf("if (i < 3) {\nout[i] = 5;\nout[i] = ((i * 2) + (lid ^ 77));\n}\nout[i] += 1;");
  const Case Small = shrink(Large, [](const Case &C) { return C.Source.find("77") != std::string::npos; });
  EXPECT_EQ(Small.Source, "out[i] = (lid ^ 77);\n");
}

TEST(Generator, GivesOneCaseForEachSeedThatSurvivesSaving) {
  const std::string Text = toText(generateCase(7).Test);
  EXPECT_EQ(toText(generateCase(7).Test), Text);
  EXPECT_NE(toText(generateCase(8).Test), Text);
  EXPECT_EQ(toText(parseCase(Text)), Text);
}

TEST(Generator, GivesEachExpressionItsType) {
  // The first makes a vector of a tile's element. The second takes a 64-bit id from a uint, for `max`.
  for (const uint64_t Seed : {201442, 202518})
    EXPECT_NO_THROW(expectationsOf(generateCase(Seed).Test)) << Seed;
}

} // namespace
} // namespace weft::differential
