#pragma once

#include "core/chain/chain.h"

namespace warplight {

/// A turn about the centre that keeps the size, and then a crop.
struct Framing {
  double degrees = 0;
  std::optional<Rect> crop;  ///< A side of 0 reaches the image's edge.
};

/// A chain parted at its last framing. A new one goes after light, colour and whatever refers to
/// places, and before the rest, so that a threshold stays crisp and a vignette follows the crop.
struct FramedChain {
  Chain head;
  Framing framing;
  Chain tail;
  Step turn;  ///< It keeps its other settings, whatever the angle.
  Step crop;  ///< It keeps its comments.

  explicit FramedChain(const Chain& chain);
  /// The picture on which a crop is chosen.
  [[nodiscard]] Chain uncropped() const;
  [[nodiscard]] Chain whole() const;
};

}  // namespace warplight
