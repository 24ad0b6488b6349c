#pragma once

class QMenuBar;

namespace warplight {

/// Its list of shortcuts is read from the bar's other menus.
void add_help_menu(QMenuBar* bar);

}  // namespace warplight
