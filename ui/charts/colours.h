#pragma once

#include <QColor>
#include <array>

#include "core/plan/timeline.h"

namespace warplight {

/// The same in every chart. They are Okabe and Ito's, and two of Paul Tol's, which colour-blind
/// readers can tell apart.
inline QColor colour_of(SpanKind kind) {
  constexpr std::array<QRgb, span_kind_names.size()> colours = {
      0xcc79a7,  // allocate
      0x56b4e9,  // upload
      0x44aa99,  // decode
      0xf0e442,  // convert
      0xe69f00,  // kernel
      0x999933,  // encode
      0x009e73,  // present
      0x0072b2,  // download
      0x999999,  // release
  };
  return {colours.at(static_cast<std::size_t>(kind))};
}

/// What is no phase has a colour that no phase has.
struct ChartColour {
  static constexpr QColor startup{0xd5, 0x5e, 0x00};
  static constexpr QColor other{0x62, 0x62, 0x62};
  static constexpr QColor display{0x40, 0x40, 0x40};
  static constexpr QColor gpu{0xe4, 0xe4, 0xe4};
  static constexpr QColor gpu_at_best{0x8f, 0xd8, 0xc4};
  static constexpr QColor cpu{0x8d, 0x7b, 0xd0};
};

}  // namespace warplight
