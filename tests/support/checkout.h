#pragma once

#include <string>
#include <string_view>

namespace warplight {

/// The full path of a file of the project, such as "docs/operations.md".
std::string in_checkout(std::string_view name);

}  // namespace warplight
