#pragma once

#include <string>

#include "engine/profile.h"

namespace warplight {

constexpr int profile_format_version = 1;

/// What a command timed around the profile itself.
struct ProfiledFile {
  std::string name;
  double decode_ms = 0;
};

std::string profile_table(const Profile& profile, const ProfiledFile& file);
std::string profile_json(const Profile& profile, const ProfiledFile& file);

}  // namespace warplight
