#pragma once

#include <cstdlib>
#include <filesystem>

#include "core/chain/home_path.h"

namespace warplight {

/// Warplight's folder under the one that an XDG variable names, or else under its usual place.
inline std::filesystem::path xdg_folder(const char* variable, const char* usual) {
  const char* given = std::getenv(variable);
  // The working folder may be a stranger's, so a relative path does not count.
  const std::filesystem::path folder = given != nullptr && *given == '/' ? given : with_home(usual);
  return folder.is_absolute() ? folder / "warplight" : "/nonexistent";
}

}  // namespace warplight
