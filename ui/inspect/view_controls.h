#pragma once

#include "ui/inspect/viewing.h"

class QMenu;
class QToolBar;

namespace warplight {

/// The views and their options, in a menu and on the tool bar, and the canvas's zoom.
/// Returns what hides the buttons of the views that compare two results.
QList<QAction*> add_view_controls(QMenu* menu, QToolBar* bar, Viewing& viewing, Comparer& comparer,
                                  Canvas& canvas);

}  // namespace warplight
