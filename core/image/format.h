#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/image/geometry.h"

namespace warplight {

enum class Depth : std::uint8_t { u8, u16, f32 };

template <class Sample>
constexpr Depth depth_of = std::is_same_v<Sample, float> ? Depth::f32
                           : sizeof(Sample) == 1         ? Depth::u8
                                                         : Depth::u16;

constexpr int sample_bytes(Depth depth) { return 1 << static_cast<int>(depth); }

/// The value of white, and of opaque.
constexpr float full_scale(Depth depth) {
  return depth == Depth::u8 ? 255.F : depth == Depth::u16 ? 65535.F : 1.F;
}

struct ColourSpace;

/// How far a camera RAW has come on its way to a picture. Only a plan has the last two, in floats.
enum class Referred : std::uint8_t {
  display,  ///< A picture like any other.
  sensor,   ///< The file's own values, which only `develop` takes.
  scene,    ///< The light that fell on the camera, without the film curve.
  film,     ///< A picture whose film curve can still be undone.
};

/// What a pixel means. Gray with alpha is held as RGBA whose three colours are equal.
struct Format {
  Depth depth = Depth::u8;
  bool colour = true;
  bool alpha = false;
  /// The space's curve has been undone, so the samples are light. Only a plan has such images.
  bool linear = false;
  Referred referred = Referred::display;
  /// The colours that the samples stand for. Null is sRGB, or data: neither is ever converted.
  const ColourSpace* space = nullptr;

  /// Samples a pixel in host memory and on the bus.
  [[nodiscard]] constexpr int channels() const { return alpha ? 4 : colour ? 3 : 1; }
  /// Those of them that differ: gray with alpha has two.
  [[nodiscard]] constexpr int planes() const { return (colour ? 3 : 1) + (alpha ? 1 : 0); }
  /// The samples in a texture or between a device's passes, where RGB has a fourth.
  [[nodiscard]] constexpr int padded_channels() const { return channels() == 1 ? 1 : 4; }
  [[nodiscard]] constexpr float full() const { return full_scale(depth); }
  /// A number of levels (1/255 of full scale each) in this depth's own units.
  [[nodiscard]] constexpr float from_levels(double levels) const {
    return static_cast<float>(levels * full() / 255);
  }
  [[nodiscard]] constexpr bool is_raw() const { return referred == Referred::sensor; }
  [[nodiscard]] constexpr Format in_colour() const {
    return {depth, true, alpha, linear, referred, space};
  }
  [[nodiscard]] constexpr Format in_gray() const {
    return {depth, false, alpha, linear, referred, space};
  }
  /// Integers have no room above white, so the film curve cannot be undone from them.
  [[nodiscard]] constexpr Format at_depth(Depth to) const {
    const bool is_final = referred == Referred::film && to != Depth::f32;
    return {to, colour, alpha, linear, is_final ? Referred::display : referred, space};
  }
  [[nodiscard]] constexpr Format in_space(const ColourSpace* to, bool as_light = false) const {
    return {depth, colour, alpha, as_light, referred, to};
  }
  [[nodiscard]] constexpr Format referred_to(Referred to) const {
    return {depth, colour, alpha, linear, to, space};
  }
  /// The same samples as plain numbers, such as a mask's, with no colours attached.
  [[nodiscard]] constexpr Format as_data() const { return in_space(nullptr); }
  bool operator==(const Format&) const = default;
};

/// All that the planner knows of an image.
struct Shape {
  Size size;
  Format format;

  [[nodiscard]] constexpr Rect bounds() const { return Rect::of(size); }
  bool operator==(const Shape&) const = default;
};

/// Calls `function.template operator()<Sample>()` with the type of a depth's samples.
template <class Function>
decltype(auto) with_sample_type(Depth depth, Function&& function) {
  if (depth == Depth::u8) return function.template operator()<std::uint8_t>();
  if (depth == Depth::u16) return function.template operator()<std::uint16_t>();
  return function.template operator()<float>();
}

/// Refuses a size past the limits, naming `what` has it. Doubles, so that no caller overflows.
Size checked_size(double width, double height, const std::string& what);

/// From text like the `example`, which the Error for anything else shows.
Size typed_size(std::string_view text, std::string_view example);

std::string to_text(Size size);
std::string to_text(Depth depth);
std::string to_text(Format format);
/// "6000×4000 RGB 8-bit".
std::string to_text(const Shape& shape);

}  // namespace warplight
