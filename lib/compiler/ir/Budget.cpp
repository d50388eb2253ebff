#include "weft/compiler/ir/Budget.h"

namespace weft::compiler {
namespace {

constexpr Budget FirstBudget{.Inlining = 600,
                             .Unrolled = 100,
                             .UnrolledForArray = 600,
                             .LargestCopied = 100,
                             .NestedCopies = 1,
                             .PieceSize = 800,
                             .MostRegisters = 4,
                             .Patience = 6'000,
                             .LargestWidened = 400'000,
                             .LargestSplit = 12'000,
                             .Rivals = 0,
                             .Speculates = false,
                             .Restructures = false,
                             .Polishes = false};

constexpr Budget HotBudget{.Inlining = 4000,
                           .Unrolled = 400,
                           .UnrolledForArray = 2400,
                           .LargestCopied = 3000,
                           .NestedCopies = 3,
                           .PieceSize = 4000,
                           .MostRegisters = 8,
                           .Patience = 200'000,
                           .LargestWidened = 1'000'000,
                           .LargestSplit = 60'000,
                           .Rivals = 8,
                           .Speculates = true,
                           .Restructures = true,
                           .Polishes = true};

} // namespace

const Budget &budgetOf(abi::Tier Effort) { return Effort == abi::Tier::Hot ? HotBudget : FirstBudget; }

} // namespace weft::compiler
