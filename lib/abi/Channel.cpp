#include "weft/abi/Channel.h"

#include <cerrno>
#include <sys/socket.h>

namespace weft::abi {
namespace {

struct Header {
  uint64_t Kind : 8;
  uint64_t Size : 56;
};

bool receiveAll(int Socket, char *Into, size_t Size) {
  while (Size != 0) {
    const ssize_t Count = recv(Socket, Into, Size, 0);
    if (Count < 0 && errno == EINTR)
      continue;
    if (Count <= 0)
      return false;
    Into += Count;
    Size -= Count;
  }
  return true;
}

} // namespace

bool sendMessage(int Socket, MessageKind Kind, std::string_view Payload) {
  const Header Start{static_cast<uint64_t>(Kind), Payload.size()};
  std::string_view Head(reinterpret_cast<const char *>(&Start), sizeof Start);
  // Both parts go in one call, so that the receiver is woken once.
  while (!Head.empty() || !Payload.empty()) {
    iovec Parts[] = {{const_cast<char *>(Head.data()), Head.size()},
                     {const_cast<char *>(Payload.data()), Payload.size()}};
    const msghdr Whole{.msg_iov = Parts, .msg_iovlen = 2};
    const ssize_t Count = sendmsg(Socket, &Whole, MSG_NOSIGNAL);
    if (Count < 0 && errno == EINTR)
      continue;
    if (Count < 0)
      return false;
    const size_t OfHead = std::min<size_t>(Count, Head.size());
    Head.remove_prefix(OfHead);
    Payload.remove_prefix(Count - OfHead);
  }
  return true;
}

std::optional<Message> receiveMessage(int Socket) {
  Header Start{};
  if (!receiveAll(Socket, reinterpret_cast<char *>(&Start), sizeof Start))
    return std::nullopt;
  Message Received{static_cast<MessageKind>(Start.Kind), std::string(Start.Size, '\0')};
  if (!receiveAll(Socket, Received.Payload.data(), Received.Payload.size()))
    return std::nullopt;
  return Received;
}

} // namespace weft::abi
