#include "Device.h"
#include "Wire.h"

#include <unistd.h>

#include <iostream>

namespace weft::differential {
namespace {

/// Answers each launch of each case, and leaves a case at its first failure.
void serve(int Socket) {
  Wire In(Socket, Wire::Direction::Receive);
  Wire Out(Socket, Wire::Direction::Send);
  Device Weft;
  for (;;) {
    std::string Text;
    std::vector<Expectation> Expected;
    In(Text, Expected);
    const Case C = parseCase(Text);
    Verdict Result;
    for (size_t I = 0; I < Expected.size() && Result.Kind == Verdict::Outcome::Agrees; ++I) {
      try {
        if (I == 0)
          Weft.build(C);
        Result.Detail = Weft.launch(C.Launches[I], Expected[I]);
        if (!Result.Detail.empty())
          Result.Kind = Verdict::Outcome::Differs;
      } catch (const std::runtime_error &Error) {
        Result = {.Kind = Verdict::Outcome::Refused, .Detail = Error.what()};
      }
      Out(Result);
    }
  }
}

} // namespace

void playCases(int Socket) {
  try {
    serve(Socket);
  } catch (const std::exception &Error) {
    std::cerr << Error.what() << '\n';
  } catch (const PeerGone &) {
    std::exit(0); // The end of the trace is written at exit.
  }
  _exit(1);
}

} // namespace weft::differential
