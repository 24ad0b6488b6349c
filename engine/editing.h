#pragma once

#include "core/chain.h"

// What the editor's tools know of particular operations, so that ui/ names none.
namespace warplight {

/// For a copy of the image that has been halved so many times.
Chain with_lengths_halved(Chain chain, int halvings);

/// A turn about the centre that keeps the size, and then a crop.
struct Framing {
  double degrees = 0;
  std::optional<Rect> crop;  ///< A side of 0 reaches the image's edge.
};

/// A chain parted at its last framing, or at its end where other geometry follows that.
struct FramedChain {
  Chain head;
  Framing framing;
  Chain tail;

  explicit FramedChain(const Chain& chain);
  /// The head, turned: the picture on which a crop is chosen.
  [[nodiscard]] Chain uncropped() const;
  [[nodiscard]] Chain whole() const;
};

/// What the chain's white balance is given, with the geometry of the steps after it.
Chain unbalanced(const Chain& chain);
/// The chain whose white balance turns the mean of `patch`, a part of that picture, gray. Where it
/// has none, one is put first. An Error if the patch says nothing of the light.
Chain balanced_on(Chain chain, const Image& patch);

/// The steps that give an output its size and depth. `side` is width, height or scale. It and
/// `depth` may be empty.
Chain output_steps(std::string_view side, double length, std::string_view depth);

}  // namespace warplight
