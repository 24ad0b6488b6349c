#pragma once

#include <set>
#include <string>

#include "engine/profiling/profile.h"

// A profile as text, in each of its forms.
namespace warplight {

constexpr int profile_format_version = 1;

using ProfileViews = std::set<ProfileView>;

std::string profile_table(const Profile& profile, const ProfileViews& views);
/// A row for each figure of those views.
std::string profile_csv(const Profile& profile, const ProfileViews& views);
/// Chrome's trace-event format, with a process for each trace and a thread for each lane.
std::string profile_trace_events(const Profile& profile);

/// All of it but the samples themselves.
std::string profile_json(const Profile& profile);
/// The Error starts with `name`, and says what is wrong.
Profile parse_profile(std::string_view json, const std::string& name);
Profile load_profile(const std::string& path);
/// Whether a file that the editor is given is meant as a profile and not as an image.
bool is_profile_path(const std::string& path);

/// Why a view has nothing to show. Empty if it has.
std::string why_empty(const Profile& profile, ProfileView view);

}  // namespace warplight
