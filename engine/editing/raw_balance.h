#pragma once

#include "core/chain/chain.h"
#include "core/image/sensor.h"

// The white balance of a camera RAW, which its chain's first step holds.
namespace warplight {

/// Null unless the image is a camera RAW in colour.
const Sensor* colour_sensor_of(const Image& image);

/// Rounded as the sliders show it.
Illuminant illuminant_as_shot(const Sensor& sensor);
Illuminant illuminant_in(const Chain& chain, const Sensor& sensor);
/// What is as shot stays unset, and so suits another photograph too.
Chain with_illuminant(Chain chain, Illuminant light, const Sensor& sensor);

/// The light under which a part of the chain's developed picture is gray, from its mean in sRGB.
Illuminant illuminant_for_gray(const Chain& chain, Pixel mean, const Sensor& sensor);

}  // namespace warplight
