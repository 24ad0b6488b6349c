#pragma once

#include <string>

class QScreen;

namespace warplight {

/// The ICC profile that the desktop gives for a monitor, by X11's convention. Empty if it gives
/// none.
std::string profile_of_monitor(const QScreen* screen);

}  // namespace warplight
