#pragma once

#include <stop_token>
#include <vector>

#include "core/image.h"

namespace warplight {

/// A part of one level of a pyramid, as an image of its own.
struct PyramidTile {
  Image pixels;
  int halvings = 0;
  Rect covers;  ///< In pixels of the full size. It may overhang the right and the bottom.
};

/// A host image at every halving of its size, so that showing any part of it at any zoom touches
/// about a screenful of pixels. It never changes, so threads may share it.
class Pyramid {
 public:
  /// Each halving averages, with colour weighted by alpha.
  explicit Pyramid(const Image& image, const std::stop_token& stop = {});
  /// Of `signed_errors`, where each halving keeps the largest. The two finest levels would take
  /// several times the images' memory, so they are not kept.
  Pyramid(const Image& first, const Image& second, const std::stop_token& stop = {});

  [[nodiscard]] Size size() const { return levels_.front().shape().size; }
  /// When errors are zoomed out, each of their blocks is at least two pixels of the screen.
  [[nodiscard]] int halvings_for(double zoom) const;
  /// `part` is in pixels of the full size.
  [[nodiscard]] PyramidTile tile(Rect part, int halvings = 0) const;

 private:
  std::vector<Image> levels_;
  Image second_;  ///< Only for errors, and then the first level is the first image.
};

/// Halved until its longer side is less than twice `side`.
Image reduced_towards(Image image, int side, const std::stop_token& stop = {});

/// A copy of a part, as an image of its own.
Image part_of(const Image& image, Rect part);

}  // namespace warplight
