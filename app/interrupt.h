#pragma once

#include <functional>

namespace warplight {

/// From now on, Ctrl+C or a request to terminate lets the files that are being written finish,
/// calls `last_words`, and ends the program by that signal. It must come before any other thread
/// starts.
void end_cleanly_on_interrupt(std::function<void()> last_words = {});

}  // namespace warplight
