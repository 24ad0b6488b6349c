#pragma once

#include "core/image/image.h"

namespace warplight {

/// What a colour space makes of each colour on the monitor.
struct DisplayTable {
  /// Points a side, five levels apart.
  static constexpr int side = 52;

  /// 16-bit RGB. The point for red r, green g and blue b is at r + side·g, b. It is empty where
  /// samples are shown as they are stored.
  Image points;
  std::string note;  ///< What became of the profile. Empty if there is none.

  /// From and to a scale of 0 to 1, as picture.frag does it.
  [[nodiscard]] Pixel shown(Pixel colour) const;
};

std::shared_ptr<const DisplayTable> display_table_of(Format format);

/// For the tables that are asked for from now on. Without a profile the monitor is taken to be
/// sRGB. Returns whether that is a change.
bool use_monitor_profile(const std::string& icc);

}  // namespace warplight
