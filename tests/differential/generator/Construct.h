// What generated kernels are made of. A run counts each, to show what it has covered.
#pragma once

#include <array>
#include <string_view>

namespace weft::differential {

inline constexpr std::string_view ConstructNames[] = {
    // Control flow.
    "uniform branch", "varying branch", "nested control flow", "uniform loop", "varying loop", "uniform switch",
    "varying switch", "break", "continue", "early return", "forward goto", "irreducible goto",
    // Groups and sub-groups.
    "barrier", "barrier in a loop", "barrier in a conditional", "barrier behind a varying test",
    "return past a barrier", "work-group collective", "sub-group operation", "divergent sub-group operation",
    "sub-group barrier", "local array", "local argument", "exchange through global memory", "asynchronous copy",
    "global atomic", "local atomic", "atomic with its result used",
    // Waiting.
    "lock", "value from under a lock, past a barrier", "flags within a group", "look-back",
    "barrier in a loop that waits",
    // Accesses.
    "uniform access", "dense access", "reversed access", "strided access", "clamped access", "gathered access",
    "scattered store", "uniform store", "guarded access", "narrow index near its wrap", "8-bit access", "16-bit access",
    "32-bit access", "64-bit access", "struct", "vector type", "vloadn or vstoren", "private array, uniform index",
    "private array, varying index", "escaping private array", "generic pointer", "one buffer passed twice",
    // The program's own functions.
    "call", "call from a function", "call under divergent control", "call in a loop", "call after a barrier",
    "noinline function", "function that synchronizes", "function that asks for ids", "return within a function",
    "scalar passed", "index passed", "vector passed", "struct passed by value", "struct returned",
    "struct that holds pointers", "union", "global pointer passed", "constant pointer passed", "local pointer passed",
    "generic pointer passed", "pointer to a private scalar", "pointer to a private struct",
    "pointer to a small private array", "pointer to a large private array", "one object passed twice",
    // Arithmetic.
    "division by a uniform value", "division by a varying value", "float arithmetic", "double arithmetic",
    "math function",
    // What LLVM leaves open, and Weft must settle alike in every variant.
    "conversion that may not fit", "float from integer arguments", "bits of a float", "minimum or maximum of floats",
    "contraction", "relaxed math", "flushed denormals",
    // Shapes that the optimiser has rules for.
    "gid < n guard", "lid < s region", "lid == 0 region", "tree reduction", "tiled loop", "grid-stride loop",
    "column walk", "stencil edge", "group_id * local_size + local_id", "no group observed", "dense along dimension 1",
    "constant table", "long dependent chain", "sum over a slice", "map over a slice", "map over a slice in place",
    "slice of a private array", "slice with several exits",
    // Launches.
    "1D launch", "2D launch", "3D launch", "launch with an offset", "ids past 31 bits", "non-uniform groups",
    "local size left to the device", "required local size"};

/// Named by a string, which is checked at compile time.
struct Construct {
  consteval Construct(const char *Name) {
    while (ConstructNames[Index] != Name)
      ++Index;
  }
  size_t Index = 0;
};

using ConstructCounts = std::array<unsigned, std::size(ConstructNames)>;

} // namespace weft::differential
