#pragma once

#include <cstddef>

#include "core/image/pixel.h"

namespace warplight {

/// A view of a rectangle of an image, in host or device memory. Pixels are addressed by their place
/// in the whole image, so code that works on a region never translates coordinates.
struct Rows {
  std::byte* data = nullptr;  ///< The window's top left pixel.
  std::ptrdiff_t pitch = 0;   ///< Bytes from one row to the next.
  Rect window;                ///< The pixels that are present.
  Shape shape;                ///< The whole image.
  int channels = 0;           ///< As stored: 4 where the device pads RGB.

  [[nodiscard]] constexpr int pixel_bytes() const {
    return channels * sample_bytes(shape.format.depth);
  }
  [[nodiscard]] constexpr std::size_t row_bytes() const {
    return static_cast<std::size_t>(window.width) * pixel_bytes();
  }
  /// The bytes of the window's pixels, without padding.
  [[nodiscard]] constexpr std::size_t bytes() const { return row_bytes() * window.height; }

  template <class Sample = std::byte>
  [[nodiscard]] WL_HD Sample* at(int x, int y) const {
    const std::ptrdiff_t column = x - window.x;
    return reinterpret_cast<Sample*>(data + (y - window.y) * pitch + column * pixel_bytes());
  }
  [[nodiscard]] Rows part(Rect rect) const {
    return {at(rect.x, rect.y), pitch, rect, shape, channels};
  }
};

template <class Sample>
WL_HD Pixel load_samples(const Sample* samples, int channels) {
  const auto at = [samples](int channel) { return static_cast<float>(samples[channel]); };
  const float opaque = full_scale(depth_of<Sample>);
  if (channels == 1) return {at(0), at(0), at(0), opaque};
  return {at(0), at(1), at(2), channels == 4 ? at(3) : opaque};
}

template <class Sample>
WL_HD void store_samples(Sample* samples, int channels, Pixel pixel) {
  for (int channel = 0; channel < channels; ++channel) {
    samples[channel] = static_cast<Sample>(quantize(pixel.channel(channel), depth_of<Sample>));
  }
}

/// One pixel of any format, for code that values plainness over speed.
inline Pixel load_pixel(const Rows& rows, int x, int y) {
  return with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    return load_samples(rows.at<const Sample>(x, y), rows.channels);
  });
}

inline void store_pixel(const Rows& rows, int x, int y, Pixel pixel) {
  with_sample_type(rows.shape.format.depth, [&]<class Sample>() {
    store_samples(rows.at<Sample>(x, y), rows.channels, pixel);
  });
}

/// Calls `function(x, y)` for every pixel of a region, row by row.
template <class Function>
void for_each_pixel(Rect region, Function function) {
  for (int y = region.y; y < region.bottom(); ++y) {
    for (int x = region.x; x < region.right(); ++x) function(x, y);
  }
}

}  // namespace warplight
