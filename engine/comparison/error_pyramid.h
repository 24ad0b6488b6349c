#pragma once

#include "engine/editing/pyramid.h"

namespace warplight {

/// The `signed_errors` of two images, where each halving keeps the largest. The two finest levels
/// would take several times the images' memory, so their tiles are computed when asked for.
class ErrorPyramid final : public Pyramid {
 public:
  ErrorPyramid(const Image& first, const Image& second, const std::stop_token& stop = {});

  /// Zoomed out, each block of errors is at least two pixels of the screen.
  [[nodiscard]] int halvings_for(double zoom) const override;
  [[nodiscard]] PyramidTile tile(Rect part, int halvings) const override;

 private:
  Image first_;
  Image second_;
};

}  // namespace warplight
