#pragma once

#include <functional>
#include <memory>

namespace warplight {

/// From now on, Ctrl+C or a request to terminate lets the files that are being written finish,
/// calls `last_words`, and ends the program by that signal. It must come before any other thread
/// starts.
void end_cleanly_on_interrupt(std::function<void()> last_words = {});

/// For as long as the result is kept, such a signal first runs `work`, which can still write files.
[[nodiscard]] std::shared_ptr<void> before_interrupting(std::function<void()> work);

}  // namespace warplight
