#include "core/error.h"
#include "engine/profiling/reports.h"

/// Any text is refused, or is a profile of which every report can be written.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace warplight;
  Profile profile;
  try {
    profile = parse_profile({bytes, size}, "it");
  } catch (const Error&) {
    return 0;
  }
  const ProfileViews views = {ProfileView::phases, ProfileView::steps, ProfileView::timeline,
                              ProfileView::sweep, ProfileView::transfers};
  profile_table(profile, views);
  profile_csv(profile, views);
  profile_trace_events(profile);
  profile_json(profile);
  return 0;
}
