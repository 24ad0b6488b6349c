#include "support/command_line.h"

namespace warplight {
namespace {

class Installed : public CommandLine {
 protected:
  void SetUp() override {
    ASSERT_EQ(shell(R"(cmake --install "${warplight%/*}" --prefix usr)").status, 0);
  }
  Outcome installed(const std::string& commands) {
    folder_.write("script", commands);
    return shell("PATH=$PWD/usr/bin:$PATH bash script");
  }
};

TEST_F(Installed, RunsItsMainJobAwayFromTheSource) {
  EXPECT_EQ(installed("warplight apply in.pgm --chain invert -o out.pgm").status, 0);
  EXPECT_TRUE(folder_.read("out.pgm").ends_with("\n\xF5\xEB\x37"));
  EXPECT_EQ(installed("XDG_CACHE_HOME=$PWD warplight apply in.pgm --chain 'code pixel=\"return 1 - "
                      "p;\"' -o code.pgm")
                .status,
            0);
  EXPECT_EQ(folder_.read("code.pgm"), folder_.read("out.pgm"));
  EXPECT_EQ(installed("warplight apply in.pgm --preset inspection -o out.pgm").status, 0);
  EXPECT_TRUE(mentions(folder_.read("out.pgm"), {"640 480"}));
}

TEST_F(Installed, HasAValidDesktopEntryWithItsIconAndAppStreamData) {
  const Outcome outcome = installed(R"(cd usr/share && set -e
      desktop-file-validate applications/*.desktop
      test -s "icons/hicolor/scalable/apps/$(sed -n 's/^Icon=//p' applications/*.desktop).svg"
      appstreamcli validate-tree --no-net ..)");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(Installed, TheManualPageNamesEveryOption) {
  const std::string page =
      installed(R"(gzip -dc usr/share/man/man1/warplight.1.gz | sed 's/\\-/-/g')").out;
  const Outcome options =
      installed(R"(for command in apply batch check compare profile ops doctor; do
      echo $command; warplight $command --help | grep -o -e '--[a-z-]*'; done)");
  const std::vector<std::string_view> names = split(options.out, '\n');
  EXPECT_GT(names.size(), 30U);
  for (const std::string_view name : names) EXPECT_NE(page.find(name), std::string::npos) << name;
}

TEST_F(Installed, BashCompletesCommandsOptionsAndChoices) {
  const auto completed = [this](const std::string& words) {
    return installed(
               concat(
                   "source usr/share/bash-completion/completions/warplight; COMP_WORDS=(warplight ",
                   words,
                   R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _warplight; echo "${COMPREPLY[*]}")"))
        .out;
  };
  EXPECT_EQ(completed("com"), "compare\n");
  EXPECT_EQ(completed("i"), "in.pgm\n");
  EXPECT_EQ(completed("compare in.pgm --ag"), "--against\n");
  EXPECT_EQ(completed("apply --backend c"), "cuda cpu\n");
  EXPECT_EQ(completed("check --sweep b"), "block\n");
  EXPECT_EQ(completed("apply --preset ed"), "edge-ramp edges\n");
}

}  // namespace
}  // namespace warplight
