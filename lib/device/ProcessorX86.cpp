#include "weft/device/Processor.h"

#include <array>
#include <cpuid.h>
#include <xmmintrin.h>

namespace weft::device {
namespace {

constexpr uint32_t DefaultControl = 0x1f80, ExceptionFlags = 0x3f, FlushResults = 0x8000, FlushOperands = 0x40;

} // namespace

std::string processorName() {
  constexpr unsigned FirstBrandLeaf = 0x80000002;
  std::array<unsigned, 13> Words{};
  for (unsigned Part = 0; Part < 3; ++Part) {
    unsigned *Out = &Words[4 * Part];
    __get_cpuid(FirstBrandLeaf + Part, Out, Out + 1, Out + 2, Out + 3);
  }
  std::string Name = reinterpret_cast<const char *>(Words.data());
  Name.erase(Name.find_last_not_of(' ') + 1);
  Name.erase(0, Name.find_first_not_of(' '));
  return Name.empty() ? "x86-64" : Name;
}

void pauseProcessor() { _mm_pause(); }

// Kernels use no x87 instruction. Writing MXCSR is slow, so it is written only when it differs.
DefaultFloatMode::DefaultFloatMode() : Saved(_mm_getcsr()) {
  if ((Saved & ~ExceptionFlags) != DefaultControl)
    _mm_setcsr(DefaultControl);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (_mm_getcsr() != Saved)
    _mm_setcsr(Saved);
}

FlushingMode::FlushingMode(bool Wanted) {
  if (!Wanted)
    return;
  Saved = _mm_getcsr();
  _mm_setcsr(Saved | FlushResults | FlushOperands);
}

FlushingMode::~FlushingMode() {
  if (Saved != 0)
    _mm_setcsr(Saved);
}

} // namespace weft::device
