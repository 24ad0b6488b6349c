#pragma once

#include <memory>
#include <string_view>

#include "core/image/lens_profile.h"

namespace warplight {

/// From Lensfun's database, for the camera, the lens and the settings that the EXIF states. Never
/// null: one that is not found changes nothing, and says why. Any thread may ask.
std::shared_ptr<const LensProfile> lens_profile_for(std::string_view exif);

}  // namespace warplight
