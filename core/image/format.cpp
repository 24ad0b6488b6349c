#include "core/image/format.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace warplight {

Size checked_size(double width, double height, const std::string& what) {
  constexpr double max_pixels = 2e9;
  // libvips takes no more. A float holds every coordinate up to here, and a row's bytes fit an int.
  constexpr double max_side = 10e6;
  if (width * height > max_pixels || std::max(width, height) > max_side) {
    throw Error(concat(what, " is ", width, "×", height,
                       "; the limit is 2 gigapixels, and 10 million pixels a side"));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Size typed_size(std::string_view text, std::string_view example) {
  std::string plain = lower_case(text);
  constexpr std::string_view times = "×";
  if (contains(plain, times))
    plain = concat(plain.substr(0, plain.find(times)), 'x',
                   plain.substr(plain.find(times) + times.size()));
  const std::vector<std::string_view> sides = split(plain, 'x');
  const double width = read_number(trimmed(sides.front())).value_or(0);
  const double height = read_number(trimmed(sides.back())).value_or(0);
  if (sides.size() != 2 || width < 1 || height < 1 || width != std::floor(width) ||
      height != std::floor(height)) {
    throw Error(concat(cite(text), " is not a size; write it as in ", example));
  }
  return checked_size(width, height, cite(text));
}

std::string to_text(Size size) { return concat(size.width, "×", size.height); }

std::string to_text(Depth depth) {
  return depth == Depth::f32 ? "float" : concat(8 * sample_bytes(depth), "-bit");
}

std::string to_text(Format format) {
  if (format.is_raw()) return "camera RAW";
  const char* with_alpha = format.colour ? "RGBA " : "gray+alpha ";
  const char* opaque = format.colour ? "RGB " : "gray ";
  return concat(format.alpha ? with_alpha : opaque, format.linear ? "linear " : "",
                to_text(format.depth));
}

std::string to_text(const Shape& shape) {
  return concat(to_text(shape.size), " ", to_text(shape.format));
}

}  // namespace warplight
