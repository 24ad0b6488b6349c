#pragma once

#include "core/chain/chain.h"

// What people call operations and their parameters, where a chain's text has shorter names.
namespace warplight {

/// "White balance", or "Colour mixer" for hsl.
std::string title_of(const Operation& operation);
std::string title_of(const Parameter& parameter);
/// Its operation's, and whether it came with the preset.
std::string title_of(const Step& step);

/// Other words under which someone may look for it.
std::string_view synonyms_of(const Operation& operation);

}  // namespace warplight
