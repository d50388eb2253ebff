// What all processes of one `weft run` have done. They share a file, so that one that ends badly counts too.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace weft::check {

struct Tally {
  std::atomic<uint64_t> Builds;
  std::atomic<uint64_t> Launches;
};

/// Null unless the file is there, with the size of a tally.
Tally *mapTally(const std::string &Path);

/// Adds to the tally that the settings name, if they name one.
void count(std::atomic<uint64_t> Tally::*What, uint64_t More = 1);

} // namespace weft::check
