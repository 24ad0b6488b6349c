#pragma once

#include <exception>
#include <functional>

#include "sandbox/messages.h"

namespace warplight {

/// The other end has gone.
struct ChannelClosed : std::exception {};

/// Carries messages over a socket between two processes of the same build.
class Channel {
 public:
  /// `wait` is called again and again while the other end keeps this one waiting, and may throw.
  explicit Channel(
      int socket, std::function<void()> wait = [] {})
      : socket_(socket), wait_(std::move(wait)) {}

  template <class... Values>
  void send(const Values&... values) {
    // Both ways walk a value by the same code, and sending changes nothing.
    (move<true>(const_cast<Values&>(values)), ...);
  }
  template <class Value>
  Value receive() {
    Value value{};
    move<false>(value);
    return value;
  }

 private:
  template <bool Sends, class Value>
  void move(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      move_bytes(Sends, &value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      std::size_t size = value.size();
      move<Sends>(size);
      if (!Sends) value.resize(checked_length(size));
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        move_bytes(Sends, value.data(), size * sizeof(typename Value::value_type));
      } else {
        for (auto& element : value) move<Sends>(element);
      }
    } else {
      std::apply([this](auto&... fields) { (this->move<Sends>(fields), ...); }, fields_of(value));
    }
  }

  static std::size_t checked_length(std::size_t length);
  void move_bytes(bool sends, void* bytes, std::size_t count);

  int socket_;
  std::function<void()> wait_;
};

}  // namespace warplight
