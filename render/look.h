#pragma once

#include <QColor>
#include <QImage>
#include <memory>
#include <optional>

#include "engine/colour/display_table.h"
#include "engine/comparison/heat_map.h"

namespace warplight {

/// What lies around the picture, and under its alpha.
struct Backdrop {
  static constexpr QColor surround{22, 22, 22};
  static constexpr QColor dark_square{102, 102, 102};
  static constexpr QColor light_square{153, 153, 153};
  static constexpr int square_side = 12;
};

/// How samples become colours on the screen. It never alters an image.
struct Look {
  /// For blown, black and non-finite pixels, as ToneCounts orders them.
  static constexpr std::array<Pixel, 3> mark_colours = {
      {{255, 60, 40}, {40, 110, 255}, HeatScale::not_finite}};
  static constexpr float stale_brightness = 0.4F;

  std::shared_ptr<const DisplayTable> colours = {};
  std::optional<HeatScale> heat = {};  ///< The samples are signed errors.
  bool marks = false;
  bool stale = false;

  bool operator==(const Look&) const = default;
};

/// What picture.frag does, for where there is no OpenGL. It leaves alpha to the painter.
QImage to_raster(const Image& image, const Look& look = {});

}  // namespace warplight
