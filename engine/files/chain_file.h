#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/chain/chain.h"

namespace warplight {

/// Where an image's own chain is saved: NAME.EXT.chain.
inline std::filesystem::path chain_beside(std::filesystem::path image) { return image += ".chain"; }

/// Paths in the file are relative to it.
Chain load_chain(const std::filesystem::path& path);
/// As `load_chain` reads it, and as safely as `write_file` writes. Returns that text.
std::string save_chain(const Chain& chain, const std::filesystem::path& path);
/// With no path that depends on the working folder.
Chain with_absolute_paths(Chain chain);

/// Those of the files that its steps name, switched on or not.
std::vector<std::string> paths_in(Chain chain);

}  // namespace warplight
