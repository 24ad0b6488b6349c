#pragma once

#include <functional>
#include <string>

namespace warplight {

/// What `make` gave for that recipe in an earlier run, or else what it gives now. The recipe holds
/// all that the result depends on. The cache is a folder that may be deleted at any time, and it
/// keeps only what was used last.
std::string cached(std::string_view recipe, const std::function<std::string()>& make);

}  // namespace warplight
