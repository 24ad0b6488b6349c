#pragma once

#include <filesystem>

#include "core/chain/parameter.h"

namespace warplight {

/// Reads a 1D or 3D .cube table, as Adobe and Resolve write them. An Error names the line.
FileContent parse_cube(std::string_view text);
FileContent load_cube(const std::filesystem::path& path);

}  // namespace warplight
