#pragma once

#include "Numbers.h"

namespace weft::test {

/// Values of one type: an argument of a function, for each of many calls.
struct Column {
  Type ElementType;
  Numbers Values;
};

/// Every vector size divides the length of a column.
constexpr size_t ColumnGranule = 48;

/// Seeded arguments of these types: every combination of special values, then at least Count drawn from many ranges.
std::vector<Column> sampleArguments(const std::vector<Type> &Types, size_t Count);

/// The arguments of one call, for a message.
std::string showArguments(const std::vector<Column> &Arguments, size_t Index);

/// How many random arguments each function gets: MATH_TEST_SAMPLES, or a number that keeps the tests quick.
size_t sampleCount();

} // namespace weft::test
