#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "core/chain/chain_text.h"
#include "engine/files/chain_file.h"
#include "engine/files/file_bytes.h"
#include "engine/files/image_file.h"
#include "engine/profiling/reports.h"
#include "support/made_up_profile.h"
#include "support/scratch_folder.h"

namespace warplight {
namespace {

namespace fs = std::filesystem;

/// The fault is made in a second process, which writes over a file of the first's.
class WriteFaults : public testing::TestWithParam<std::string> {
 protected:
  static constexpr const char* variable = "WARPLIGHT_TEST_FOLDER";
  static constexpr int refused = 2;

  WriteFaults() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    setenv(variable, (own_ / "").c_str(), 0);
    path_ = fs::path(std::getenv(variable)) / ("old." + GetParam());
    std::ofstream(path_) << "old";
  }
  void TearDown() override {
    unsetenv(variable);
    fs::permissions(own_ / "", fs::perms::owner_all);
    EXPECT_EQ(own_.read(path_.filename()), "old");
  }

  [[noreturn]] void write_after(void (*fault)(const fs::path&)) const {
    fs::remove(own_ / "");
    const Image image = load_image("sample:200x200");
    fault(path_);
    try {
      if (GetParam() == "png") save_image(image, path_);
      if (GetParam() == "chain") save_chain(Chain(100, parse_chain("blur").front()), path_);
      if (GetParam() == "json") write_file(path_, profile_json(full_made_up_profile()));
    } catch (const Error& error) {
      std::cerr << error.what();
      std::_Exit(refused);
    }
    std::_Exit(0);
  }

  static void after_1000_bytes(void (*handler)(int)) {
    const rlimit limit{1000, 1000};
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, handler);
  }
  static void fill_disk(const fs::path& /*path*/) { after_1000_bytes(SIG_IGN); }
  static void kill_midway(const fs::path& /*path*/) {
    after_1000_bytes([](int /*signal*/) { raise(SIGKILL); });
  }
  static void lock_folder(const fs::path& path) {
    constexpr uid_t nobody = 65534;
    fs::permissions(path, fs::perms::all);
    fs::permissions(path.parent_path(), static_cast<fs::perms>(0555));
    if (geteuid() == 0 && seteuid(nobody) != 0) std::abort();
  }

  ScratchFolder own_;
  fs::path path_;
};

TEST_P(WriteFaults, AFullDiskLeavesTheOldFileAndNothingElse) {
  EXPECT_EXIT(write_after(fill_disk), testing::ExitedWithCode(refused), "cannot write .*old");
  EXPECT_EQ(own_.file_count(), 1);
}

TEST_P(WriteFaults, AReadOnlyFolderLeavesTheOldFile) {
  EXPECT_EXIT(write_after(lock_folder), testing::ExitedWithCode(refused), "Permission denied");
}

TEST_P(WriteFaults, AKillDuringTheWriteLeavesTheOldFile) {
  EXPECT_EXIT(write_after(kill_midway), testing::KilledBySignal(SIGKILL), "");
}

INSTANTIATE_TEST_SUITE_P(, WriteFaults, testing::Values("png", "chain", "json"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace warplight
