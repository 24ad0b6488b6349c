#pragma once

#include <sys/wait.h>

#include <algorithm>

#include "core/text.h"
#include "support/errors.h"
#include "support/scratch_folder.h"

namespace warplight {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs the program, which is built beside the tests, in a scratch folder and with no display.
class CommandLine : public testing::Test {
 protected:
  CommandLine() { folder_.write("in.pgm", "P5\n3 1\n255\n\x0A\x14\xC8"); }

  /// Shell commands, in which `$warplight` is the program.
  Outcome shell(const std::string& commands) {
    const auto program =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("warplight");
    const std::string line =
        concat("cd '", folder_ / "", "'; unset DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM; ",
               "export warplight='", program.string(), "'; { ", commands, "; } >'", logs_ / "out",
               "' 2>'", logs_ / "err", "'");
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), logs_.read("out"), logs_.read("err")};
  }
  Outcome warplight(const std::string& arguments, const std::string& before = "") {
    return shell(concat(before, " \"$warplight\" ", arguments));
  }

  static void expect_refusal(const Outcome& outcome, int status,
                             std::initializer_list<std::string_view> parts) {
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_TRUE(mentions(outcome.err, parts));
    EXPECT_EQ(outcome.out, "");
  }

  ScratchFolder folder_;
  ScratchFolder logs_;
};

}  // namespace warplight
