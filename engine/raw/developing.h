#pragma once

#include <stop_token>

#include "core/chain/chain.h"

// How a chain meets a photograph. `develop` and `lens` need what its file says, and a camera RAW
// needs a `develop`.
namespace warplight {

/// Null unless the chain starts with `develop`.
const Step* developing_step(const Chain& chain);

/// With a `develop` in front, if the image is a camera RAW and the chain has none.
Chain with_developing(Chain chain, Format image);

/// The same, and ready to plan for that image. It may have been fitted to another before.
Chain fitted_to(Chain chain, Format image, const std::shared_ptr<const Metadata>& metadata);
inline Chain fitted_to(Chain chain, const Image& image) {
  return fitted_to(std::move(chain), image.shape().format, image.metadata);
}

/// Says why, if a fitted chain asks for a lens's profile and has none.
std::vector<std::string> lens_notices(const Chain& chain);

/// The picture that an image makes by itself, on the CPU. Only a camera RAW's is another image.
Image developed(const Image& image, const std::stop_token& stop = {});
/// Its shape.
Shape picture_shape(const Image& image);

}  // namespace warplight
