#include "engine/code/kernel_faults.h"

#include <algorithm>

#include "core/text.h"
#include "cpu/parallel.h"

namespace warplight {
namespace {

constexpr Pixel magenta{255, 0, 255};
constexpr Pixel yellow{255, 230, 0};
constexpr Pixel cyan{0, 220, 255};
constexpr Pixel red{255, 60, 40};
constexpr Pixel orange{255, 140, 0};

/// The pixels that have one fault.
struct Place {
  Place(const Observation& seen, Size image, PixelFault fault) : size(image) {
    if (seen.faults.empty()) return;
    for_each_pixel(Rect::of(size), [&](int x, int y) {
      const bool has_it = (seen.faults[std::int64_t{y} * size.width + x] & fault) != 0;
      if (has_it && count++ == 0) first = {x, y, 1, 1};
      if (!has_it && !sound.contains(x, y)) sound = sound.united({x, y, 1, 1});
    });
  }

  /// "37 pixels (the last column)".
  [[nodiscard]] std::string text() const {
    if (count == size.area()) return concat("all ", counted(count, "pixel"));
    if (count + sound.size().area() != size.area())
      return concat(counted(count, "pixel"), " (the first at ", first.x, ",", first.y, ")");
    std::vector<std::string> parts;
    const auto add = [&](const char* which, int lines, const char* kind) {
      if (lines > 0)
        parts.push_back(concat("the ", which, ' ', lines == 1 ? kind : counted(lines, kind)));
    };
    add("first", sound.x, "column");
    add("last", size.width - sound.right(), "column");
    add("first", sound.y, "row");
    add("last", size.height - sound.bottom(), "row");
    return concat(counted(count, "pixel"), " (", join(parts, " and "), ")");
  }

  Size size;
  std::int64_t count = 0;
  Rect first;
  Rect sound;  ///< Round all the other pixels.
};

Pixel colour_of(int faults) {
  if ((faults & (unwritten | alpha_unwritten)) != 0) return magenta;
  if ((faults & unsteady) != 0) return yellow;
  return (faults & wrong_value) != 0 ? red : cyan;
}

}  // namespace

bool has_fault(const Observation& seen, PixelFault fault) {
  return std::ranges::any_of(seen.faults, [=](char faults) { return (faults & fault) != 0; });
}

std::vector<std::string> fault_sentences(const Observation& seen, const KernelBuffers& buffers,
                                         bool assumes_layout) {
  std::vector<std::string> sentences;
  const Size size = buffers.output.size;
  bool may_be_layout = false;
  const auto add_strays = [&](const StrayWrites& strays, const char* side, const char* cause) {
    if (strays.bytes == 0) return;
    sentences.push_back(concat(
        "It writes outside the image: ", counted(static_cast<std::int64_t>(strays.bytes), "byte"),
        ", as far as ", strays.reach, ' ', side, " (the orange edge). ", cause));
    may_be_layout |= strays.bytes > buffers.output.bytes() / 5;
  };
  add_strays(seen.after, "past its end",
             "The last blocks overhang the image, so a test such as x < width && y < height may be "
             "missing.");
  add_strays(seen.before, "before its start", "An index may be negative.");
  const auto add = [&](PixelFault fault, const char* start, const char* rest) {
    if (!has_fault(seen, fault)) return;
    const Place place(seen, size, fault);
    sentences.push_back(concat(start, place.text(), rest));
    may_be_layout |=
        (fault == unwritten || fault == reads_outside) && place.count > size.area() / 5;
  };
  add(unwritten, "It never writes ",
      ", in magenta. The grid may be rounded down, or a bounds test may end too soon.");
  add(alpha_unwritten, "It never writes the alpha of ",
      ", in magenta. Copy it, or make it opaque.");
  add(unsteady, "Its result changes from run to run in ",
      ", in yellow. Threads race, as they do if a __syncthreads() is "
      "missing, or if one reads what another writes.");
  add(reads_outside, "It reads outside its input for ",
      ", in cyan. Clamp or reflect the places of the neighbours.");
  add(reads_output, "It reads its output before writing it in ",
      ", in cyan. An output does not start as zeros.");
  if (seen.changes_input)
    sentences.emplace_back(
        "It writes to its input, or beside it. The two images may be swapped in args.");
  if (may_be_layout && assumes_layout) {
    sentences.push_back(concat("It was given the picture's own ",
                               counted(buffers.input.channels, "channel"),
                               ". If it expects others, state layout= and out-layout=."));
  }
  return sentences;
}

Image marked(const Image& output, const Observation& seen) {
  const Size size = output.shape().size;
  const Image picture({size, {}});
  const float scale = 255 / output.shape().format.full();
  const int bar = std::max(size.height / 60, 1);
  for_each_band(strips_of(Rect::of(size), 64), {}, [&](std::size_t /*index*/, Rect band) {
    for_each_pixel(band, [&](int x, int y) {
      const Pixel own = load_pixel(output.rows(), x, y);
      const int faults = seen.faults.empty() ? 0 : seen.faults[std::int64_t{y} * size.width + x];
      const bool is_bar =
          (seen.before.bytes > 0 && y < bar) || (seen.after.bytes > 0 && y >= size.height - bar);
      const Pixel dim = own.with_gray(clamp_to((own.r + own.g + own.b) * scale / 3, 0, 255) * 0.6F);
      store_pixel(picture.rows(), x, y, faults != 0 ? colour_of(faults) : is_bar ? orange : dim);
    });
  });
  return picture;
}

}  // namespace warplight
