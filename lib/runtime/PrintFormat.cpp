#include "PrintFormat.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <clocale>
#include <cstdio>
#include <cstring>

namespace weft {
namespace {

using Class = abi::PrintArgument::Class;

constexpr std::string_view FloatLetters = "aAeEfFgG", OtherLetters = "diouxXcps";

/// One conversion specification: OpenCL C, "printf Format String".
struct Conversion {
  std::string Flags;
  int Width = 0;
  int Precision = -1; ///< Negative where none is given, which is how snprintf takes it too.
  int Elements = 1;
  unsigned IntegerBytes = 4;
  char Letter = 0;

  bool isOneOf(std::string_view Letters) const { return Letters.find(Letter) != std::string_view::npos; }
};

bool consume(std::string_view &Text, std::string_view Prefix) {
  if (!Text.starts_with(Prefix))
    return false;
  Text.remove_prefix(Prefix.size());
  return true;
}

/// No digits stand for 0, and too many for INT_MAX.
int consumeNumber(std::string_view &Text) {
  const std::string_view Digits = Text.substr(0, Text.find_first_not_of("0123456789"));
  int Number = Digits.empty() ? 0 : INT_MAX;
  std::from_chars(Digits.data(), Digits.data() + Digits.size(), Number);
  Text.remove_prefix(Digits.size());
  return Number;
}

unsigned consumeLengthModifier(std::string_view &Text) {
  static constexpr std::pair<std::string_view, unsigned> Modifiers[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8},
                                                                        {"l", 8},  {"z", 8},  {"t", 8}};
  for (const auto &[Modifier, Bytes] : Modifiers)
    if (consume(Text, Modifier))
      return Bytes;
  return 4;
}

/// Reads what follows a '%'. The letter is 0 if the format ends first.
Conversion consumeConversion(std::string_view &Text) {
  Conversion Spec;
  for (; Text.substr(0, 1).find_first_of("-+ #0") == 0; Text.remove_prefix(1))
    if (Spec.Flags.find(Text.front()) == std::string::npos)
      Spec.Flags += Text.front();
  Spec.Width = consumeNumber(Text);
  if (consume(Text, "."))
    Spec.Precision = consumeNumber(Text);
  if (consume(Text, "v"))
    Spec.Elements = consumeNumber(Text);
  Spec.IntegerBytes = consumeLengthModifier(Text);
  if (!Text.empty()) {
    Spec.Letter = Text.front();
    Text.remove_prefix(1);
  }
  return Spec;
}

template <typename T> T load(const char *Address) {
  T Value;
  std::memcpy(static_cast<void *>(&Value), Address, sizeof Value);
  return Value;
}

uint64_t loadUnsigned(const char *Address, unsigned Bytes) {
  uint64_t Value = 0;
  std::memcpy(&Value, Address, Bytes);
  return Value;
}

int64_t loadSigned(const char *Address, unsigned Bytes) {
  const unsigned Spare = 64 - 8 * Bytes;
  return static_cast<int64_t>(loadUnsigned(Address, Bytes) << Spare) >> Spare;
}

double loadFloat(const char *Address, unsigned Bytes) {
  switch (Bytes) {
  case sizeof(cl_half): return cl_half_to_float(load<cl_half>(Address));
  case sizeof(float): return load<float>(Address);
  default: return load<double>(Address);
  }
}

/// Gives this thread the "C" locale for a while, as the host may have chosen a decimal comma.
class PlainLocale {
public:
  PlainLocale() {
    static const locale_t Plain = newlocale(LC_ALL_MASK, "C", nullptr);
    Previous = uselocale(Plain);
  }
  PlainLocale(const PlainLocale &) = delete;
  ~PlainLocale() { uselocale(Previous); }

private:
  locale_t Previous;
};

/// The conversion itself if it suits an argument of that kind, and otherwise the plain one for that kind.
Conversion suitedTo(Conversion Spec, Class Kind) {
  const bool Suits = Kind == Class::Float ? Spec.isOneOf(FloatLetters)
                                          : Spec.isOneOf("diouxXcp") || (Spec.Letter == 's' && Kind == Class::Pointer);
  if (Suits)
    return Spec;
  const char Letter = Kind == Class::Float ? 'g' : Kind == Class::Pointer ? 'p' : 'd';
  return {.Width = Spec.Width, .IntegerBytes = sizeof(uint64_t), .Letter = Letter};
}

/// Builds the text of a call. Each function returns false if there is no room.
class CallWriter {
public:
  explicit CallWriter(size_t Limit) : Limit(Limit) {}

  bool writeText(std::string_view Literal) {
    const bool Fits = Literal.size() <= room();
    Text += Literal.substr(0, room());
    return Fits;
  }

  bool writeArgument(const Conversion &Spec, const abi::PrintArgument &Argument, const char *Values) {
    if (static_cast<size_t>(Spec.Width) > room())
      return false;
    // Refusing now spares snprintf the work of counting a billion zeros. %g and %s write less than their precision.
    if (!Spec.isOneOf("gGs") && Spec.Precision > 0 && static_cast<size_t>(Spec.Precision) > room())
      return false;
    const char *Element = Values + Argument.Offset;
    for (unsigned I = 0; I < Argument.Elements; ++I, Element += Argument.ElementBytes)
      if ((I != 0 && !writeText(",")) || !writeElement(Spec, Argument.Kind, Element, Argument.ElementBytes))
        return false;
    return true;
  }

  std::string take() { return std::move(Text); }

private:
  size_t room() const { return Limit - Text.size(); }

  bool writeElement(Conversion Spec, Class Kind, const char *Address, unsigned Bytes) {
    if (Kind == Class::Float) {
      // Past the room, a higher precision of %g adds either nothing or zeros that do not fit.
      Spec.Precision = std::min<int64_t>(Spec.Precision, room() + MostDigitsOfDouble);
      return writeValue(Spec, "", loadFloat(Address, Bytes));
    }
    const unsigned UsedBytes = std::min(Bytes, Spec.IntegerBytes);
    if (Spec.isOneOf("di"))
      return writeValue(Spec, "l", loadSigned(Address, UsedBytes));
    if (Spec.isOneOf("ouxX"))
      return writeValue(Spec, "l", loadUnsigned(Address, UsedBytes));
    if (Spec.Letter == 'c')
      return writeValue(Spec, "", int{load<unsigned char>(Address)});
    if (Spec.Letter == 'p')
      return writeValue(Spec, "", reinterpret_cast<void *>(loadUnsigned(Address, Bytes)));
    const auto *String = load<const char *>(Address);
    return writeValue(Spec, "", String ? String : "(null)");
  }

  /// The C library sees only a format made here from checked parts, never the kernel's own.
  template <typename T> bool writeValue(const Conversion &Spec, const char *Length, T Value) {
    const std::string Format = '%' + Spec.Flags + "*.*" + Length + Spec.Letter;
    char Short[64];
    const int Size = std::snprintf(Short, sizeof Short, Format.c_str(), Spec.Width, Spec.Precision, Value);
    if (Size < 0 || static_cast<size_t>(Size) > room())
      return false;
    if (static_cast<size_t>(Size) < sizeof Short)
      return writeText({Short, static_cast<size_t>(Size)});
    const size_t Start = Text.size();
    Text.resize(Start + Size);
    std::snprintf(&Text[Start], Size + 1, Format.c_str(), Spec.Width, Spec.Precision, Value);
    return true;
  }

  /// The exact decimal expansion of a double has no more significant digits than this.
  static constexpr size_t MostDigitsOfDouble = 767;

  PlainLocale Locale;
  size_t Limit;
  std::string Text;
};

} // namespace

PrintedCall formatPrintCall(std::string_view Format, std::span<const abi::PrintArgument> Arguments, const void *Values,
                            size_t Limit) {
  CallWriter Writer(Limit);
  bool IsAsAsked = true;
  for (auto Next = Arguments.begin(); !Format.empty();) {
    const std::string_view Rest = Format;
    if (consume(Format, "%%")) {
      IsAsAsked &= Writer.writeText("%");
    } else if (consume(Format, "%")) {
      const Conversion Spec = consumeConversion(Format);
      bool Written = false;
      if (Next != Arguments.end() && (Spec.isOneOf(FloatLetters) || Spec.isOneOf(OtherLetters))) {
        const abi::PrintArgument &Argument = *Next++;
        const Conversion Used = suitedTo(Spec, Argument.Kind);
        Written = Writer.writeArgument(Used, Argument, static_cast<const char *>(Values));
        IsAsAsked &= Used.Letter == Spec.Letter && Spec.Elements == Argument.Elements;
      }
      if (!Written)
        Writer.writeText(Rest.substr(0, Rest.size() - Format.size()));
      IsAsAsked &= Written;
    } else {
      const std::string_view Literal = Format.substr(0, Format.find('%'));
      Format.remove_prefix(Literal.size());
      IsAsAsked &= Writer.writeText(Literal);
    }
  }
  return {Writer.take(), IsAsAsked};
}

} // namespace weft
