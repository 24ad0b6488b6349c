#pragma once

#include <stop_token>
#include <vector>

#include "core/image/image.h"

namespace warplight {

/// A part of one level of a pyramid, as an image of its own.
struct PyramidTile {
  Image pixels;
  int halvings = 0;
  Rect covers;  ///< In pixels of the full size. It may overhang the right and the bottom.
};

/// An image at every halving of its size, so that showing any part of it at any zoom touches
/// about a screenful of pixels. It never changes, so threads may share it.
class Pyramid {
 public:
  /// Each halving averages, with colour weighted by alpha.
  explicit Pyramid(const Image& image, const std::stop_token& stop = {});
  Pyramid(const Pyramid&) = delete;
  Pyramid& operator=(const Pyramid&) = delete;
  virtual ~Pyramid() = default;

  [[nodiscard]] Size size() const { return size_; }
  /// The level to show at that zoom.
  [[nodiscard]] virtual int halvings_for(double zoom) const;
  /// `part` is in pixels of the full size.
  [[nodiscard]] virtual PyramidTile tile(Rect part, int halvings) const;

 protected:
  /// For levels that were halved by another rule.
  explicit Pyramid(std::vector<Image> levels);
  /// For levels that are kept elsewhere.
  Pyramid(Size size, int most_halvings) : size_(size), most_halvings_(most_halvings) {}

  [[nodiscard]] int most_halvings() const { return most_halvings_; }

 private:
  Size size_;
  int most_halvings_;
  std::vector<Image> levels_;
};

/// Halved so many times, with its metadata. A camera RAW stays one.
Image reduced_by(Image image, int halvings, const std::stop_token& stop = {});
/// The same until its longer side is less than twice `side`.
Image reduced_towards(const Image& image, int side, const std::stop_token& stop = {});

}  // namespace warplight
