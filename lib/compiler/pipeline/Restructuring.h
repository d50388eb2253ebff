// The passes that apply restructure/, each where it is wanted and legal.
#pragma once

namespace weft::compiler {

struct Compilation;

// Before the plan.
void fixContents(Compilation &C);
void usePrivateSums(Compilation &C);
void separateLevels(Compilation &C);
void splitIds(Compilation &C);
void partitionIds(Compilation &C);
void countRounds(Compilation &C);

// After it.
void applyTile(Compilation &C);
void applyRefill(Compilation &C);
void applyWalks(Compilation &C);
void applyNarrowing(Compilation &C);

} // namespace weft::compiler
