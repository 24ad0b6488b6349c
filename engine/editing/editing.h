#pragma once

#include "core/chain/chain.h"

// What the editor's tools know of particular operations, so that ui/ names none.
namespace warplight {

/// For a copy of the image at this share of its size.
Chain with_lengths_scaled(Chain chain, double scale);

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

/// `steps` in place of the chain's own, between the comments that belong to no step.
Chain with_steps(Chain chain, const Chain& steps);
/// `fresh` with the comments of the step that it replaces.
Step in_place_of(const Step& old, Step fresh);

/// What the chain's white balance is given, with the geometry of the steps after it. A camera RAW
/// is shown as it is developed.
Chain before_white_balance(const Chain& chain, const Image& source);

struct BalancedChain {
  Chain chain;
  bool falls_short;  ///< The cast is beyond the step's range.
};

/// The chain whose white balance turns the mean of `patch`, a part of that picture, gray. Where it
/// has none, one is added where the sliders would put it. An Error if the patch says nothing of the
/// light.
BalancedChain balanced_on(Chain chain, const Image& patch, const Image& source);

/// The steps that give an output its size. `side` is a parameter of resize, or empty for none.
Chain output_steps(std::string_view side, double length);

}  // namespace warplight
