#include <gtest/gtest.h>

#include <clocale>

#include "core/chain/chain_text.h"
#include "engine/files/cube_file.h"
#include "engine/profiling/reports.h"
#include "support/images.h"
#include "support/made_up_profile.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

std::string every_kind_of_number() {
  const Profile profile = parse_profile(profile_json(full_made_up_profile()), "a.json");
  return concat(chain_document(parse_chain("blur sigma=1.5 | resize width=12345")),
                samples_of(parse_cube("LUT_1D_SIZE 2\n0.25 0 0\n1 1 1").image).front(),
                profile_json(profile), profile_csv(profile, {}),
                profile_table(profile, {ProfileView::phases}), profile_trace_events(profile));
}

TEST(Locale, OneWithADecimalCommaChangesNoNumber) {
  const std::string plain = every_kind_of_number();
  const ScratchFolder folder;
  if (std::system(concat("localedef -i de_DE -f UTF-8 ", folder / "de").c_str()) != 0) {
    GTEST_SKIP() << "Skipped for want of the locales package";
  }
  setenv("LOCPATH", (folder / "").c_str(), 1);
  std::locale::global(std::locale("de"));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(every_kind_of_number(), plain);
  std::locale::global(std::locale::classic());
  unsetenv("LOCPATH");
}

}  // namespace
}  // namespace warplight
