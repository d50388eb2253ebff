#include "Shrinker.h"

#include "Words.h"

#include <set>

namespace weft::differential {
namespace {

using Lines = std::vector<std::string>;

/// The last line of the statement that starts at First.
size_t endOfStatement(const Lines &Text, size_t First) {
  size_t Last = First;
  for (int Depth = braceBalance(Text[First]); Depth > 0 && Last + 1 < Text.size();)
    Depth += braceBalance(Text[++Last]);
  return Last;
}

size_t closingParenthesis(const std::string &Text, size_t Open) {
  int Depth = 0;
  for (size_t At = Open; At < Text.size(); ++At) {
    Depth += (Text[At] == '(') - (Text[At] == ')');
    if (Depth == 0)
      return At;
  }
  return Open;
}

/// Not the parenthesis of a cast, a call or a `for`.
bool opensExpression(const std::string &Text, size_t Open) {
  if (Text[Open] != '(' || Open == 0 || isWordCharacter(Text[Open - 1]))
    return false;
  const size_t Close = closingParenthesis(Text, Open);
  return Close > Open && Text[Close + 1] != '(' && !isWordCharacter(Text[Close + 1]) && Text.find(';', Open) > Close;
}

class Shrinker {
public:
  Shrinker(Case Failing, const std::function<bool(const Case &)> &StillFails)
      : Best(std::move(Failing)), StillFails(StillFails) {}

  Case run() {
    keepOneLaunch();
    for (size_t Before = SIZE_MAX; Best.Source.size() < Before;) {
      Before = Best.Source.size();
      removeStatements();
      unwrapBlocks();
      if (Best.Source.size() == Before)
        simplifyExpressions();
    }
    for (Launch &L : Best.Launches)
      std::erase_if(L.Integers, [&](const auto &Entry) { return countWord(Best.Source, Entry.first) == 0; });
    return Best;
  }

private:
  bool attempt(Case Candidate) {
    if (!Tried.insert(toText(Candidate)).second || !StillFails(Candidate))
      return false;
    Best = std::move(Candidate);
    return true;
  }

  bool attemptSource(std::string Source) { return attempt({Best.Options, Best.Launches, std::move(Source)}); }

  template <typename Predicate> bool attemptWithout(const Lines &Text, Predicate IsRemoved) {
    std::string Source;
    for (size_t I = 0; I < Text.size(); ++I)
      if (!IsRemoved(I))
        Source += Text[I] + "\n";
    return attemptSource(std::move(Source));
  }

  void keepOneLaunch() {
    for (const Launch &L : std::vector(Best.Launches))
      if (Best.Launches.size() > 1)
        attempt({Best.Options, {L}, Best.Source});
  }

  /// Outer statements before inner ones, and from the end, so that uses go before their declarations.
  void removeStatements() {
    for (int Level = 0; Level < 8; ++Level) {
      Lines Text = split(Best.Source, '\n');
      for (size_t First = Text.size(); First-- > 0;) {
        int Depth = 0;
        for (size_t I = 0; I < First; ++I)
          Depth += braceBalance(Text[I]);
        const size_t Last = endOfStatement(Text, First);
        if (Depth == Level && braceBalance(Text[First]) >= 0 &&
            attemptWithout(Text, [&](size_t I) { return I >= First && I <= Last; }))
          Text = split(Best.Source, '\n');
      }
    }
  }

  void unwrapBlocks() {
    Lines Text = split(Best.Source, '\n');
    for (size_t First = Text.size(); First-- > 0;) {
      const size_t Last = endOfStatement(Text, First);
      if (Last > First && attemptWithout(Text, [&](size_t I) { return I == First || I == Last; }))
        Text = split(Best.Source, '\n');
    }
  }

  /// Replaces the inside of a pair of parentheses by 1, or by one of the outermost pairs within it.
  bool simplify(size_t Open) {
    const std::string Text = Best.Source;
    const size_t Close = closingParenthesis(Text, Open);
    const auto Replace = [&](const std::string &Inside) {
      return Inside.size() < Close - Open - 1 && attemptSource(Text.substr(0, Open + 1) + Inside + Text.substr(Close));
    };
    if (Replace("1"))
      return true;
    for (size_t Inner = Open + 1; Inner < Close; ++Inner) {
      if (!opensExpression(Text, Inner))
        continue;
      const size_t InnerClose = closingParenthesis(Text, Inner);
      if (Replace(Text.substr(Inner + 1, InnerClose - Inner - 1)))
        return true;
      Inner = InnerClose;
    }
    return false;
  }

  void simplifyExpressions() {
    for (size_t At = 0; At < Best.Source.size(); ++At)
      for (bool Simpler = true; Simpler;)
        Simpler = opensExpression(Best.Source, At) && simplify(At);
  }

  Case Best;
  const std::function<bool(const Case &)> &StillFails;
  std::set<std::string> Tried;
};

} // namespace

Case shrink(Case Failing, const std::function<bool(const Case &)> &StillFails) {
  return Shrinker(std::move(Failing), StillFails).run();
}

} // namespace weft::differential
