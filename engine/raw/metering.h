#pragma once

#include "core/image/image.h"
#include "core/image/sensor.h"

// What is measured on a camera RAW as it is read, on a small copy of it.
namespace warplight {

/// The gains that make its mean gray, for a file that states no white balance.
Sensor::Gains gray_world(const Image& raw);

/// The part of a picture of that size that is metered. It leaves out the black bars of a preview.
Rect metered_part(Size size);

/// The brightness at which the mean gray of that part, from 0 to 1 under the sRGB curve, is `gray`.
double brightness_for(const Image& raw, double gray);

}  // namespace warplight
