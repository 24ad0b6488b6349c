#include "support/checkout.h"

#include "core/text.h"

namespace warplight {

// No other file is told where the checkout is, so that ccache can share the rest among checkouts.
std::string in_checkout(std::string_view name) { return concat(WARPLIGHT_SOURCE_DIR "/", name); }

}  // namespace warplight
