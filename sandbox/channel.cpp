#include "sandbox/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace warplight {

std::size_t Channel::checked_length(std::size_t length) {
  // Code that has overwritten the child's memory can make it say anything.
  constexpr std::size_t longest = std::size_t{1} << 36;
  if (length > longest) throw ChannelClosed();
  return length;
}

void Channel::move_bytes(bool sends, void* bytes, std::size_t count) {
  constexpr int patience_ms = 10;
  for (auto* next = static_cast<char*>(bytes); count > 0;) {
    const ssize_t moved = sends ? ::send(socket_, next, count, MSG_NOSIGNAL | MSG_DONTWAIT)
                                : recv(socket_, next, count, MSG_DONTWAIT);
    if (moved > 0) {
      next += moved;
      count -= moved;
      continue;
    }
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) throw ChannelClosed();
    pollfd ready{socket_, static_cast<short>(sends ? POLLOUT : POLLIN), 0};
    if (poll(&ready, 1, patience_ms) <= 0) wait_();
  }
}

}  // namespace warplight
