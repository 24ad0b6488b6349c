#pragma once

#include "core/image/rows.h"

namespace warplight {

/// How an image lies in a buffer of the user's kernel.
struct BufferLayout {
  enum class Order : std::uint8_t { rgb, bgr, planar };

  Size size;
  Depth depth = Depth::u8;
  int channels = 1;
  Order order = Order::rgb;
  std::size_t pitch = 0;  ///< Bytes from one row to the next, which is one plane's if it is planar.

  [[nodiscard]] constexpr int planes() const { return order == Order::planar ? channels : 1; }
  /// From one pixel of a row to the next.
  [[nodiscard]] constexpr std::size_t pixel_step() const {
    return static_cast<std::size_t>(sample_bytes(depth)) * channels / planes();
  }
  [[nodiscard]] constexpr std::size_t bytes() const { return pitch * size.height * planes(); }
  /// The same without the rows' padding.
  [[nodiscard]] constexpr std::size_t pixel_bytes() const {
    return static_cast<std::size_t>(size.area()) * channels * sample_bytes(depth);
  }
  /// Where a sample is. Channels count from red to alpha, whatever their order here.
  [[nodiscard]] constexpr std::size_t offset(int x, int y, int channel) const {
    const std::size_t pixel = y * pitch + x * pixel_step();
    if (order == Order::planar) return pixel + channel * pitch * size.height;
    return pixel +
           (order == Order::bgr && channel < 3 ? 2 - channel : channel) * sample_bytes(depth);
  }

  template <class Sample>
  [[nodiscard]] WL_HD Pixel load(const std::byte* data, int x, int y) const {
    const auto at = [&](int channel) {
      return static_cast<float>(*reinterpret_cast<const Sample*>(data + offset(x, y, channel)));
    };
    if (channels == 1) return {at(0), at(0), at(0), full_scale(depth)};
    return {at(0), at(1), at(2), channels == 4 ? at(3) : full_scale(depth)};
  }
  /// The pixel's values must be ones that a sample can hold.
  template <class Sample>
  WL_HD void store(std::byte* data, int x, int y, Pixel pixel) const {
    for (int channel = 0; channel < channels; ++channel) {
      *reinterpret_cast<Sample*>(data + offset(x, y, channel)) =
          static_cast<Sample>(pixel.channel(channel));
    }
  }
};

}  // namespace warplight
