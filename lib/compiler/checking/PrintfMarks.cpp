// Holds the conversions of printf against its arguments.
#include "Marks.h"
#include "weft/abi/OpenClVersion.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace weft::compiler {
namespace {

struct Conversion {
  unsigned Components = 1;
  StringRef Length;
  char Letter = '\0';
};

/// Takes what follows a `%` off the format.
Conversion parse(StringRef &Format, bool TakesSizes) {
  Conversion Own;
  Format = Format.ltrim("-+ #0123456789.");
  if (Format.consume_front("v"))
    Format.consumeInteger(10, Own.Components);
  Own.Length = Format.take_while([](char Letter) { return Letter == 'h' || Letter == 'l'; });
  Format = Format.substr(Own.Length.size());
  if (TakesSizes && Own.Length.empty() && (Format.consume_front("z") || Format.consume_front("t")))
    Own.Length = "l";
  Own.Letter = Format.empty() ? '\0' : Format.front();
  Format = Format.substr(1);
  return Own;
}

std::string describe(const Type *Ty) {
  const std::string Bits = " of " + utostr(Ty->getScalarSizeInBits()) + " bits";
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return "a vector of " + utostr(Vector->getNumElements()) + (Ty->isFPOrFPVectorTy() ? " floats" : " integers") +
           Bits;
  return Ty->isIntegerTy()         ? "an integer" + Bits
         : Ty->isFloatingPointTy() ? "a floating-point number"
         : Ty->isPointerTy()       ? "a pointer"
                                   : "a struct";
}

/// Programs often leave out the length of a vector's elements, which no GPU minds.
bool suits(const Conversion &Own, const Type *Ty) {
  const auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if ((Vector ? Vector->getNumElements() : 1) != Own.Components)
    return false;
  if (Own.Letter == 's' || Own.Letter == 'p')
    return Ty->isPointerTy();
  const unsigned Bits = Ty->getScalarSizeInBits();
  const unsigned Said = Own.Length == "hh" ? 8 : Own.Length == "h" ? 16 : Own.Length == "hl" ? 32 : 64;
  const bool LengthSuits = Vector ? Own.Length.empty() || Bits == Said : (Bits == 64) == Own.Length.starts_with("l");
  if (StringRef("fFeEgGaA").contains(Own.Letter))
    return Ty->isFPOrFPVectorTy() && (!Vector || LengthSuits);
  return Ty->isIntOrIntVectorTy() && LengthSuits;
}

/// Empty if all is well.
std::string findMismatch(StringRef Format, const CallInst &Call) {
  for (unsigned Next = 1; !(Format = Format.drop_until([](char Letter) { return Letter == '%'; })).empty();) {
    const StringRef Start = std::exchange(Format, Format.drop_front());
    const Conversion Own = parse(Format, Call.getFunction()->hasFnAttribute(abi::OpenCl31Attribute));
    const std::string Spelling = "the conversion '" + Start.drop_back(Format.size()).str() + "' of printf";
    if (Own.Letter == '%')
      continue;
    if (!StringRef("diouxXcspfFeEgGaA").contains(Own.Letter))
      return Spelling + " is not one of OpenCL C's";
    if (Next == Call.arg_size())
      return Spelling + " has no argument";
    if (const Type *Ty = Call.getArgOperand(Next++)->getType(); !suits(Own, Ty))
      return Spelling + " is given " + describe(Ty);
  }
  return "";
}

} // namespace

void markPrintf(CallInst &Call) {
  StringRef Format;
  if (Call.arg_empty() || !getConstantStringInfo(Call.getArgOperand(0), Format))
    return;
  const std::string Mismatch = findMismatch(Format, Call);
  IRBuilder<> B(&Call);
  markRule(B, B.getInt1(!Mismatch.empty()), abi::Check::Printf, Mismatch);
}

} // namespace weft::compiler
