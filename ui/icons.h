#pragma once

#include <QIcon>

namespace warplight {

/// One of the window's set, by the name of what it stands on, such as "Crop". They are lines on a
/// grid of 16, and so are crisp at any scale. A null icon if there is none.
QIcon icon_of(const QString& name);

}  // namespace warplight
