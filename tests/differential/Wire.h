// What the tester and the process that holds Weft say to each other.
#pragma once

#include "Expectation.h"

#include <sys/socket.h>

namespace weft::differential {

struct Verdict {
  enum class Outcome : uint8_t { Agrees, Differs, Refused, Crashed, Hung };
  Outcome Kind = Outcome::Agrees;
  size_t Launch = 0;
  std::string Detail;
};

struct PeerGone {};

/// Moves records over a socket in one direction, so that one description of a record serves both ends.
class Wire {
public:
  enum class Direction : uint8_t { Send, Receive };
  Wire(int Socket, Direction Way) : Socket(Socket), Way(Way) {}

  template <typename... T> void operator()(T &...Records) { (move(Records), ...); }

private:
  void moveBytes(void *Data, size_t Size) {
    if (Size == 0)
      return;
    const ssize_t Moved =
        Way == Direction::Send ? send(Socket, Data, Size, MSG_NOSIGNAL) : recv(Socket, Data, Size, MSG_WAITALL);
    if (Moved != static_cast<ssize_t>(Size))
      throw PeerGone();
  }

  template <typename T> void move(T &Record) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      moveBytes(&Record, sizeof(Record));
    } else {
      size_t Size = Record.size();
      move(Size);
      Record.resize(Size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
        moveBytes(Record.data(), Size * sizeof(Record[0]));
      else
        for (auto &Element : Record)
          move(Element);
    }
  }
  void move(ExpectedArgument &A) { (*this)(A.Kind, A.Name, A.Number, A.Before, A.After, A.Uses, A.MayDiffer); }
  void move(Verdict &V) { (*this)(V.Kind, V.Detail); }

  int Socket;
  Direction Way;
};

/// Runs the cases that come over the socket, and exits when it is closed.
[[noreturn]] void playCases(int Socket);

} // namespace weft::differential
