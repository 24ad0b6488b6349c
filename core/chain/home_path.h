#pragma once

#include <cstdlib>
#include <string>

namespace warplight {

/// With a leading `~` for the home folder spelt out, as a shell would have done.
inline std::string with_home(std::string path) {
  const char* home = std::getenv("HOME");
  if (home != nullptr && (path == "~" || path.starts_with("~/"))) path.replace(0, 1, home);
  return path;
}

}  // namespace warplight
